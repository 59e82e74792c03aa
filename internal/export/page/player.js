// @ts-check
// The player unpacks the reel that reel.go has packed, and draws its rows as package svg draws a frame.
// The source's text reaches the document only through textContent.

/** @typedef {[style: number, text: string, clusterCells?: number]} Run */
/** @typedef {{columns: number, rows: (Run[] | null)[][][]}} Track */
/**
 * @typedef {object} Reel
 * @property {{width: number, height: number, baseline: number, margin: number}} cell
 * @property {number[]} papered
 * @property {Record<string, {path: string, opacity: number}>} shapes
 * @property {{seconds: number, stamp: string, troubled: boolean}[]} shots
 * @property {number} poster
 * @property {number} view
 * @property {number} speed
 * @property {Track[]} tracks
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const buttonsIn = (id) => [...byId(id).querySelectorAll("button")];

/** @returns {Promise<Reel>} */
function unpack() {
  const packed = atob(String(byId("reel").textContent).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(packed, (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const reel = await unpack();
const { cell, shots } = reel;
const first = shots[0].seconds;
const last = shots[shots.length - 1].seconds;

// Drawing

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

const shapes = Object.keys(reel.shapes).join("");
// A piece is one shape repeated, or words with single spaces between them, or spaces.
const piecePattern = new RegExp(`([${shapes}])\\1*|[^ ${shapes}](?: ?[^ ${shapes}])*| +`, "gu");

/**
 * @param {string} text
 * @param {number} style
 * @param {number} column
 * @param {number} cells
 */
function drawPiece(text, style, column, cells) {
  const shape = reel.shapes[text[0]];
  if (shape) {
    const d = Array.from({ length: cells }, (_, i) => `M${(column + i) * cell.width} 0${shape.path}`).join("");
    return svgElement("path", { class: `i${style}`, opacity: shape.opacity, d });
  }
  const x = column * cell.width;
  const words = svgElement("text", { class: `i${style}`, x, y: cell.baseline, textLength: cells * cell.width });
  words.textContent = text;
  return words;
}

/** @param {Run[]} row */
function* drawRow(row) {
  let column = 0;
  for (const [style, text, clusterCells] of row) {
    if (reel.papered.includes(style)) {
      const width = (clusterCells ?? [...text].length) * cell.width;
      yield svgElement("rect", { class: `p${style}`, x: column * cell.width, width, height: cell.height });
    }
    for (const piece of clusterCells ? [text] : (text.match(piecePattern) ?? [])) {
      const cells = clusterCells ?? [...piece].length;
      if (piece.trim()) yield drawPiece(piece, style, column, cells);
      column += cells;
    }
  }
}

/** A Screen shows one track, and draws only the lines that have changed. */
class Screen {
  /** @param {Track} track */
  constructor(track) {
    this.track = track;
    this.lines = track.rows[0].map((_, y) =>
      svgElement("g", { transform: `translate(${cell.margin} ${cell.margin + y * cell.height})` }),
    );
    /** @type {Run[][]} */
    this.shown = [];
    const width = track.columns * cell.width + 2 * cell.margin;
    const height = this.lines.length * cell.height + 2 * cell.margin;
    this.element = svgElement("svg", { viewBox: `0 0 ${width} ${height}`, role: "img" });
    this.element.append(...this.lines);
  }

  /**
   * @param {number} view
   * @param {number} shot
   */
  draw(view, shot) {
    this.track.rows[view].forEach((history, y) => {
      const row = history.findLast((row, i) => i <= shot && row !== null) ?? [];
      if (row !== this.shown[y]) this.lines[y].replaceChildren(...drawRow(row));
      this.shown[y] = row;
    });
  }
}

// Playing

const screens = reel.tracks.map((track) => new Screen(track));
const phone = matchMedia("(max-width: 640px)");
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const viewButtons = buttonsIn("views");
const chapters = buttonsIn("chapters")
  .map((button) => ({ button, seconds: Number(button.dataset.seconds) }))
  .filter(({ seconds }) => seconds >= first && seconds <= last);

const state = {
  seconds: shots[reel.poster].seconds,
  view: reel.view,
  playing: false,
  // The page opens at the worst moment, but until the reader has gone anywhere, Play begins at the start.
  untouched: true,
};

const currentShot = () => shots.findLastIndex((shot) => shot.seconds <= state.seconds);

function render() {
  const shot = currentShot();
  const { stamp } = shots[shot];
  const screen = screens[phone.matches ? screens.length - 1 : 0];
  if (!screen.element.isConnected) byId("screen").replaceChildren(screen.element);
  screen.draw(state.view, shot);
  screen.element.ariaLabel = `${viewButtons[state.view].textContent} at ${stamp}`;
  viewButtons.forEach((button, i) => (button.ariaPressed = String(i === state.view)));
  scrub.valueAsNumber = state.seconds;
  scrub.ariaValueText = stamp;
  byId("time").textContent = `${stamp} / ${shots[shots.length - 1].stamp}`;
  const label = state.playing ? "Pause" : "Play";
  if (byId("play").textContent !== label) byId("play").textContent = label; // a new text node would lose a click

  const past = chapters.filter(({ seconds }) => seconds <= state.seconds);
  for (const chapter of chapters) chapter.button.ariaCurrent = String(chapter.seconds === past.at(-1)?.seconds);
}

// The screen's last rows have its caption, and in a low window the controls cover them.
function showWholePlayer() {
  byId("player").scrollIntoView({ block: "nearest" });
}

/** @param {number} seconds */
function goTo(seconds) {
  state.seconds = Math.min(Math.max(seconds, first), last);
  if (state.untouched) showWholePlayer();
  state.untouched = false;
  render();
}

/** @param {number} seconds */
function pauseAt(seconds) {
  state.playing = false;
  goTo(seconds);
}

let nextFrame = 0;

/** @param {number} before when the last frame was drawn, in milliseconds */
function playFrom(before) {
  nextFrame = requestAnimationFrame((now) => {
    const longestStep = 250; // so that a hidden page waits for its reader
    if (!state.playing) return;
    const seconds = state.seconds + (Math.min(Math.max(now - before, 0), longestStep) / 1000) * Number(speed.value);
    state.playing = seconds < last;
    goTo(seconds);
    playFrom(now);
  });
}

function togglePlay() {
  state.playing = !state.playing;
  goTo(state.playing && (state.untouched || state.seconds >= last) ? first : state.seconds);
  cancelAnimationFrame(nextFrame);
  playFrom(performance.now());
}

/** @param {number} count */
function step(count) {
  pauseAt(shots[Math.min(Math.max(currentShot() + count, 0), shots.length - 1)].seconds);
}

function showWorst() {
  pauseAt(shots[reel.poster].seconds);
}

/** @param {number} view */
function showView(view) {
  state.view = view;
  render();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

/**
 * @param {string} className
 * @param {number} from
 * @param {number} [to]
 */
function addMark(className, from, to) {
  /** @param {number} seconds */
  const share = (seconds) => `${(100 * seconds) / (last - first)}%`;
  const mark = Object.assign(document.createElement("div"), { className });
  mark.style.left = share(from - first);
  if (to !== undefined) mark.style.width = share(to - from);
  byId("marks").append(mark);
}

// Wiring

/** @type {Map<string, () => void>} */
const keys = new Map([
  [" ", togglePlay],
  ["arrowleft", () => step(-1)],
  ["arrowright", () => step(+1)],
  ["w", showWorst],
  ["j", () => pauseAt(chapters.find(({ seconds }) => seconds > state.seconds)?.seconds ?? last)],
  ["k", () => pauseAt(chapters.findLast(({ seconds }) => seconds < state.seconds)?.seconds ?? first)],
  ["0", () => pauseAt(first)],
  ["t", switchTheme],
]);

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const belongsToTarget = target.matches(event.key === " " ? "button, summary, select" : "select, pre");
  const action = keys.get(event.key.toLowerCase());
  if (!action || belongsToTarget || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

viewButtons.forEach((button, i) => {
  button.onclick = () => showView(i);
  keys.set(String(i + 1), () => showView(i));
});
for (const { button, seconds } of chapters) {
  button.disabled = false;
  button.onclick = () => {
    pauseAt(seconds);
    showWholePlayer();
  };
  addMark("chapter", seconds);
}
shots.forEach((shot, i) => {
  if (!shot.troubled || shots[i - 1]?.troubled) return;
  addMark("troubled", shot.seconds, shots.find((later, j) => j > i && !later.troubled)?.seconds ?? last);
});
for (const factor of [0.25, 0.5, 1, 2, 4]) {
  speed.add(new Option(`${factor * reel.speed}×`, String(factor * reel.speed), factor === 1, factor === 1));
}
scrub.min = String(first);
scrub.max = String(last);
scrub.oninput = () => pauseAt(scrub.valueAsNumber);
byId("play").onclick = togglePlay;
byId("worst").onclick = showWorst;
byId("theme").onclick = switchTheme;
phone.onchange = render;

byId("theme").hidden = false;
byId("views").hidden = viewButtons.length === 1;
byId("controls").hidden = byId("keys").hidden = shots.length === 1;
render();
