//! Every word that the rules look for, in a module for each language. Tags, roles and key names belong to no language,
//! and stand beside the rules that use them.

pub mod english;
