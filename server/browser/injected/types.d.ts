// The shapes that cross to and from Rust. Their fields are documented in app/model.

type Family = 'text' | 'choice' | 'toggle' | 'radio' | 'slider' | 'file' | 'press' | 'plain';
type Point = { x: number; y: number };
type Locator = { strategy: string; role?: string; name?: string; value?: string };
type Twins = { count: number; index: number; toldBy: 'group' | 'attribute' | 'class' | 'order' };
type Peer = [name: string, group: string, family: Family];
/** The literal parts of a pattern; any text may stand between them. */
type Pattern = string[];

interface Fingerprint {
  tag: string;
  family: Family;
  role?: string;
  name?: string;
  label?: string;
  group?: string;
  icon?: string;
  attrs?: Record<string, string>;
  classes?: string[];
  content?: boolean;
  byPart?: boolean;
  /** Only the letters and digits of its name count. */
  respelled?: boolean;
  /** The word after a field that says what its number counts. */
  unit?: string;
  twins?: Twins;
  rowShapes?: string[];
  page?: string;
  frameTitle?: string;
  peers?: Peer[];
}

interface RowKey {
  pattern: Pattern;
  column: string;
  /** All the headings of its table in the demonstration. */
  headings?: string[];
  /** The title of its list. */
  list?: string;
  /** Only its letters and digits count. */
  respelled?: boolean;
  level: number;
}

/** A target with its variables filled in. */
interface Query {
  locators: Locator[];
  keys: RowKey[];
  print?: Fingerprint | null;
  /** The element's name is a value that the user gave. */
  named?: boolean;
  /** The user's values in its locators and keys. */
  values?: string[];
  /** A hidden element will do. */
  anyState?: boolean;
  /** Only an element that appeared after `noteShown` will do. */
  fresh?: boolean;
  /** A selector for the controls that opened the way to it in the demonstration. */
  opener?: string | null;
  /** The name of the search that it is for. */
  search?: string;
  /** A selector for the part of the page that it is in. */
  within?: string | null;
  /** The elements that it is inside, the outermost first. */
  inside?: Locator[];
  /** Of the fields that each line of a form has, it is the one in the line with this index. */
  line?: number | null;
  /** It is in this row of a loop. */
  item?: Item | null;
}

interface Field {
  name: string;
  css: string;
  column?: string;
  attribute?: string;
}
interface List {
  holder: string;
  row: string;
  fields: Field[];
  /** The control that shows more of it, if that is known. */
  pager?: { name: string; css?: string } | null;
}

/** The row that a loop is at: the `nth` with this `mark`. No other has its `key` if it `isAlone`. */
interface Item {
  depth: number;
  turn: number;
  list: List;
  key: string;
  mark: string;
  nth: number;
  isAlone: boolean;
  outer: Item | null;
}

declare class MediaStreamTrackProcessor {
  constructor(init: { track: MediaStreamTrack; maxBufferSize: number });
  readable: ReadableStream<AudioData>;
}
interface HTMLMediaElement {
  captureStream(): MediaStream;
}

type Located =
  | { element: Element; by: string; evidence?: string }
  | { element?: undefined; ambiguous: boolean; hits?: Element[]; seen: string };

interface ElementSnapshot {
  element: number;
  fingerprint: Fingerprint;
  locators: Locator[];
  [field: string]: unknown;
}

/** The binding through which scripts report to Mynah. Pages cannot see it. */
declare function mynahSend(json: string): void;
declare var mynah: Record<string, Function>;
