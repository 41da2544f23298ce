//! The shop's pages: a catalogue, an order form and a receipt, served on a free port of loopback. Nothing is kept.

use std::net::Ipv4Addr;

use axum::{Form, Router, extract::Path, http::StatusCode, routing::get};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use mynah_model::{DEMO_HOST, ProblemKind};
use serde::Deserialize;
use tokio::net::TcpListener;

use crate::error::Result;

struct Product {
    slug: &'static str,
    name: &'static str,
    about: &'static str,
    cents: u32,
}

const PRODUCTS: [Product; 5] = [
    Product { slug: "sencha", name: "Sencha", about: "Green, grassy and bright", cents: 850 },
    Product { slug: "assam", name: "Assam", about: "Black, malty, good with milk", cents: 620 },
    Product { slug: "oolong", name: "Oolong", about: "Half oxidised, floral", cents: 1140 },
    Product { slug: "rooibos", name: "Rooibos", about: "Red, sweet, no caffeine", cents: 540 },
    Product { slug: "chamomile", name: "Chamomile", about: "Whole flowers, for the evening", cents: 490 },
];
const DELIVERIES: [&str; 3] = ["Standard", "Express", "Collect in store"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Order {
    name: String,
    packets: String,
    delivery: String,
    gift: Option<String>,
}

/// The shop keeps one address in plans, whichever port it has this time.
pub fn browser_flag(port: u16) -> String {
    format!("--host-resolver-rules=MAP {DEMO_HOST} 127.0.0.1:{port}")
}

/// Serves until the process ends, and gives the port.
pub async fn serve() -> Result<u16> {
    let failed = |error| ProblemKind::Failed.because(format!("The demo shop found no free port: {error}. Try again."));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let router = Router::new()
        .route("/", get(catalogue))
        .route("/blank", get(async || html! { title { "Mynah" } }))
        .route("/order/{slug}", get(order_form).post(place_order));
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(port)
}

fn price(cents: u32) -> String {
    format!("€{}.{:02}", cents / 100, cents % 100)
}

fn product(slug: &str) -> std::result::Result<&'static Product, StatusCode> {
    PRODUCTS.iter().find(|product| product.slug == slug).ok_or(StatusCode::NOT_FOUND)
}

fn page(title: &str, content: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (title) " · Leaf & Kettle" } style { (PreEscaped(include_str!("../../demo/shop.css"))) } }
            body {
                header { a href="/" { "Leaf & Kettle" } span { "A demo shop. Nothing is sold or sent." } }
                main { h1 { (title) } (content) }
            }
        }
    }
}

async fn catalogue() -> Markup {
    let table = html! {
        table {
            thead { tr { th { "Tea" } th { "Taste" } th { "Price" } th {} } }
            tbody {
                @for product in &PRODUCTS {
                    tr {
                        td { strong { (product.name) } }
                        td { (product.about) }
                        td { (price(product.cents)) }
                        td { a.button href={ "/order/" (product.slug) } { "Order" } }
                    }
                }
            }
        }
    };
    page("Our teas", table)
}

fn form(product: &Product, order: &Order, error: Option<&str>) -> Markup {
    let form = html! {
        form method="post" {
            @if let Some(error) = error { p.error role="alert" { (error) } }
            label { "Your name" input name="name" value=(order.name) autocomplete="off"; }
            label { "Packets" input name="packets" value=(order.packets) inputmode="numeric" autocomplete="off"; }
            label { "Delivery" select name="delivery" { @for way in DELIVERIES { option selected[way == order.delivery] { (way) } } } }
            label.tick { input type="checkbox" name="gift" checked[order.gift.is_some()]; "Wrap as a gift" }
            button.button { "Place order" }
        }
    };
    page(&format!("Order {}", product.name), form)
}

async fn order_form(Path(slug): Path<String>) -> std::result::Result<Markup, StatusCode> {
    Ok(form(product(&slug)?, &Order::default(), None))
}

async fn place_order(Path(slug): Path<String>, Form(order): Form<Order>) -> std::result::Result<Markup, StatusCode> {
    let product = product(&slug)?;
    let packets = match order.packets.trim().parse() {
        _ if order.name.trim().is_empty() => return Ok(form(product, &order, Some("Enter your name."))),
        Ok(packets @ 1..=20u32) => packets,
        _ => return Ok(form(product, &order, Some("Packets must be a number from 1 to 20."))),
    };
    let receipt = html! {
        p role="status" { "Thank you, " (order.name) ". Your order is placed." }
        dl {
            dt { "Tea" } dd { (packets) " × " (product.name) @if order.gift.is_some() { ", gift wrapped" } }
            dt { "Delivery" } dd { (order.delivery) }
            dt { "Total" } dd { (price(packets * product.cents)) }
        }
        a.button href="/" { "Back to the shop" }
    };
    Ok(page("Order placed", receipt))
}
