// What a player's client sends to the page. Every string is already in the player's language.

/** 0 to 35: nine times the suit, plus the rank. `null` is a card's back. */
type Card = number | null;
type Words = Record<string, string>;

interface Line { kind: string; text: string }

/** It sends a `line`, asks the client to `show` something, or opens a field whose text follows the `draft`. */
interface Button { label: string; line?: string; show?: string; draft?: string; tone?: string; name?: string }

interface Row { label: string; text?: string; caution?: string; tone?: string; figure?: number | string; tick?: boolean; tap?: Button; buttons?: Button[] }
interface Section { title?: string; text?: string; buttons?: Button[]; rows?: Row[]; search?: Button }

interface Person { name: string; bot: boolean; side: number; note: string; away: string }
interface Chair extends Person { free: boolean; you: boolean; ready: string; marks: string; buttons: Button[] }

interface Seat extends Person {
  turn: boolean; best: boolean; dealer: boolean; chips: number | null;
  hand: Card[]; pile: Card[]; said: Line | null;
}

interface Side { name: string; points: number; taken: string; mine: boolean; sixes: number | null }
interface Move { word: string; label: string; cards: number[]; risky: boolean }

/** `seats` go clockwise from the nearest. `taker` is the one to whom the last trick went. */
interface TableView {
  kind: "table"; seats: Seat[]; taker: number | null; playing: boolean;
  trumps: number[]; order: number[]; suit: number | null; trump: string; stock: number; turned: Card; pot: string;
  scoring: string; sides: Side[];
  moves: Move[]; raised: number[]; buttons: Button[]; turn: boolean; status: string; advice: string;
  matters: { text: string; buttons: Button[] }[];
  lesson: { heading: string; text: string } | null;
  result: string[];
}

/** Any screen that is not a table. A lobby has `chairs`, and a match's end has `goats`. */
interface RoomView {
  kind: "foyer" | "lobby" | "picker" | "form" | "builder" | "history" | "waiting" | "ending" | "gone";
  heading?: string; text?: string; caution?: string; chairs?: Chair[]; goats?: string[]; bleat?: string; titles?: string; won?: boolean;
  sections: Section[]; actions: Button[];
}

/** A column's `height` is a share of the chart's. One that has no data has no `figure`. */
interface Chart { label: string; columns: { height: number; figure: string }[] }
interface GameStats { title: string; counts: [string, number][]; lines: string[]; chart: Chart | null }

/** Text that lies over the screen. `code` is a QR code, a row of 0 and 1 to a string. */
interface Sheet { title: string; lines: Line[]; buttons: Button[]; grid?: string[][]; code?: string[]; url?: string; games?: GameStats[] }

/** `cue` changes with whatever a tap could answer, and `buzz` when the player is wanted. */
interface Frame {
  cue: number; buzz: number; lang: string; deck: string; background: string;
  words: Words; ranks: string[]; cards: { typed: string; name: string }[];
  title: string; subtitle: string; view: TableView | RoomView; sheet: Sheet | null;
  question: { text: string; answers: Button[] } | null;
  message: { serial: number; lines: Line[] }; progress: [number, number] | null;
  log: Line[]; chats: number; phrases: Button[]; menu: Section[];
}

type Press = (button: Button) => void;
