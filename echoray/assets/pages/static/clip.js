// A row of `ef`: the clip with its contour, the volume curve and the explanation.
import { chart, ticks } from "./chart.js";
import { el, figure, key, notice, put, refusal, sentence, settings, svg, table, viewName, whole, words } from "./dom.js";

const COLOURS = { moving: "#4be3a4", ed: "#5cb8ff", es: "#ffa94d", atrium: "#e599f7" };
const CANVAS_SIDE = 900;

export const interval = (low, high) => (low == null ? "no interval" : `90% interval ${whole(low)}${low < 0 ? " to " : "–"}${whole(high)}`);
export const amount = (number, unit) => (number == null ? "–" : `${whole(number)}${unit === "%" ? "" : " "}${unit}`);

export function measurements(record) {
  if (record.status !== "ok") return null;
  const beats = `${record.beats.length} ${record.beats.length === 1 ? "beat" : "beats"}`;
  const measured = ({ column, label, short, unit }) => {
    const name = el("abbr", { title: label }, short);
    return record[column] != null && figure(name, amount(record[column], unit), `${column}_low` in record && interval(record[`${column}_low`], record[`${column}_high`]));
  };
  return [
    el(
      "div",
      { class: "figures" },
      settings.measures.map(measured),
      record.heart_rate != null && figure("Heart rate", whole(record.heart_rate), record.irregular ? "irregular" : "bpm"),
    ),
    el("p", { class: "quiet" }, [record.view && viewName(record.view), beats, record.method].filter(Boolean).join(" · ")),
  ];
}

export function explanation(record) {
  const rows = record.attributes.map(({ name, label, value }) => [sentence(words(name)), words(label), value?.toFixed(2)]);
  return [
    record.explanation && el("p", { class: "explanation" }, record.explanation),
    rows.length > 0 && el("details", {}, el("summary", {}, "Attributes"), table(["Attribute", "Label", "#Value"], rows)),
  ];
}

/** Shows the curve at once, and the clip when `load` is given its film. It stops once it leaves the page. */
export class Player {
  #record; #film; #images; #contours; #cursor; #clock;
  #index = 0;
  #outlined = true;
  #slow = false;
  #playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #canvas = el("canvas", { role: "img", "aria-label": "The ultrasound sector with the left ventricle's contour" });
  #caption = el("span", { class: "caption" });
  #screen = el("div", { class: "screen" }, el("span", {}, "Loading the clip…"));
  #remark = el("div");
  #slider = el("input", { type: "range", value: 0, "aria-label": "Frame", oninput: () => this.#hold(Number(this.#slider.value)) });
  #commands = {
    " ": () => (this.#playing = !this.#playing),
    ",": () => this.#hold(this.#index - 1),
    ".": () => this.#hold(this.#index + 1),
    d: () => this.#holdFrame(this.#record.ed_frame),
    s: () => this.#holdFrame(this.#record.es_frame),
    c: () => (this.#outlined = !this.#outlined),
    h: () => (this.#slow = !this.#slow),
  };
  #buttons = {};

  constructor(record) {
    this.#record = record;
    const button = (name, label, title) =>
      (this.#buttons[name] = el("button", { title, onclick: () => this.press(name) }, label, key(name === " " ? "Space" : name.toUpperCase())));
    const measured = record.ed_frame != null;
    this.controls = el(
      "div",
      { class: "controls", hidden: true },
      button(" ", "Play"),
      this.#slider,
      button("h", "Slow", "A third of the speed"),
      measured && [button("d", "ED", "End-diastole"), button("s", "ES", "End-systole"), button("c", "Contour")],
    );
    this.curve = record.curve && this.#curve();
    this.node = el("div", { class: "player" }, refusal(record), this.#screen, this.controls, this.#remark);
  }

  async load(film) {
    const images = film.frames.map((jpeg) => el("img", { src: `data:image/jpeg;base64,${jpeg}` }));
    await Promise.all(images.map((image) => new Promise((done) => (image.onload = image.onerror = done))));
    [this.#film, this.#images] = [film, images];
    this.#contours ??= film.contours;
    const zoom = CANVAS_SIDE / Math.max(film.width, film.height);
    Object.assign(this.#canvas, { width: film.width * zoom, height: film.height * zoom });
    this.#slider.max = images.length - 1;
    this.#index = Math.max(0, (this.#record.ed_frame ?? 0) - film.first);
    this.controls.hidden = false;
    const colours = new Map(film.walls.map(({ label, colour }) => [sentence(words(label)), colour]));
    if (this.#record.ed_frame != null) colours.set("End-diastolic outline", COLOURS.ed);
    if (film.atrium) colours.set("Left atrium, at end-systole", COLOURS.atrium);
    const legend = [...colours].map(([label, colour]) => {
      const swatch = el("span", { class: "swatch" }, label);
      swatch.style.setProperty("--tint", colour);
      return swatch;
    });
    put(this.#screen, this.#canvas, el("div", { class: "overlay" }, this.#caption, legend));
    this.#draw();
    requestAnimationFrame((now) => this.#tick(now));
  }

  /** A contour for each frame of the film, or null if only the two scored ones can be shown. */
  trace(contours) {
    this.#contours = contours;
    if (!contours && this.#record.ed_frame != null) {
      put(this.#remark, el("p", { class: "quiet" }, "Only the two scored contours are drawn: a new tracing does not reproduce them."));
    }
    if (this.#film) this.#draw();
  }

  fail(message) {
    this.#screen.replaceWith(message ? notice(message, "warn") : "");
  }

  /** Whether the key was one of the player's. */
  press(name) {
    if (!this.#film || !Object.hasOwn(this.#commands, name)) return false;
    this.#commands[name]();
    this.#draw();
    return true;
  }

  #holdFrame(frame) {
    if (frame != null && this.#film) this.#hold(Math.min(Math.max(frame - this.#film.first, 0), this.#images.length - 1));
  }

  #hold(index) {
    this.#playing = false;
    this.#index = (index + this.#images.length) % this.#images.length;
    this.#draw();
  }

  #tick(now) {
    if (!this.#canvas.isConnected) return;
    const period = (this.#slow ? 3000 : 1000) / this.#film.fps;
    if (!this.#playing || !this.#clock) this.#clock = now;
    const steps = Math.floor((now - this.#clock) / period);
    if (steps > 0) {
      this.#clock += steps * period;
      this.#index = (this.#index + steps) % this.#images.length;
      this.#draw();
    }
    requestAnimationFrame((later) => this.#tick(later));
  }

  #draw() {
    const [film, record, canvas] = [this.#film, this.#record, this.#canvas];
    const frame = film.first + this.#index;
    const pen = canvas.getContext("2d");
    pen.drawImage(this.#images[this.#index], 0, 0, canvas.width, canvas.height);
    const unmeasured = film.unmeasured.includes(frame);
    const outline = (points, colour, dashes = []) => {
      if (!points || !this.#outlined || unmeasured) return;
      const zoom = canvas.width / film.width;
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo((x + 0.5) * zoom, (y + 0.5) * zoom);
      Object.assign(pen, { strokeStyle: colour, lineWidth: dashes.length ? 2.5 : 4, lineJoin: "round" });
      pen.setLineDash(dashes);
      pen.stroke();
    };
    outline(film.scored[record.ed_frame], COLOURS.ed, [6, 9]);
    if (!this.#contours) outline(film.scored[record.es_frame], COLOURS.es, [6, 9]);
    if (frame === record.es_frame) outline(film.atrium, COLOURS.atrium);
    const contour = this.#contours?.[this.#index] ?? (this.#playing ? null : film.scored[frame]);
    outline(contour, COLOURS.moving);
    for (const { start, stop, colour } of film.walls) outline(contour?.slice(start, stop), colour);

    const name = !this.#playing && { [record.ed_frame]: " · end-diastole", [record.es_frame]: " · end-systole" }[frame];
    this.#caption.textContent = `Frame ${frame}${unmeasured ? " · not measured" : name || ""}`;
    this.#slider.value = this.#index;
    this.#cursor?.(frame);
    for (const [name, pressed] of [[" ", this.#playing], ["h", this.#slow], ["c", this.#outlined]]) {
      this.#buttons[name]?.setAttribute("aria-pressed", pressed);
    }
    canvas.dataset.contour = this.#contours ? "moving" : "scored";
  }

  #curve() {
    const { curve, beats } = this.#record;
    const last = Math.max((this.#record.frames ?? 0) - 1, curve.frames.at(-1));
    const volumes = new Map(curve.frames.map((frame, index) => [frame, 100 * curve.volumes[index]]));
    const { node, toX, toY, top, bottom } = chart(
      "Volume curve", 640, 125,
      { from: 0, to: last, ticks: ticks(last, 8).filter((frame) => frame <= last), label: "Frame" },
      { from: 0, to: Math.max(110, ...volumes.values()), ticks: [0, 50, 100], label: "Volume, %" },
    );
    const dot = (frame, phase, ef) =>
      volumes.has(frame) &&
      svg("circle", { class: phase, cx: toX(frame), cy: toY(volumes.get(frame)), r: 4 }, svg("title", {}, `EF of this beat: ${whole(ef)}%`));
    const cursor = svg("line", { class: "cursor", x1: 0, x2: 0, y1: top, y2: bottom, visibility: "hidden" });
    node.classList.add("curve");
    node.append(
      svg("polyline", { class: "line", points: [...volumes].map(([frame, volume]) => `${toX(frame)},${toY(volume)}`).join(" ") }),
      svg("g", {}, beats.map((beat) => [dot(beat.ed_frame, "ed", beat.ef), dot(beat.es_frame, "es", beat.ef)])),
      cursor,
    );
    this.#cursor = (frame) => {
      cursor.setAttribute("transform", `translate(${toX(frame)})`);
      cursor.removeAttribute("visibility");
    };
    const seek = (event) => {
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
      if (event.buttons) this.#holdFrame(Math.round(((x - toX(0)) / (toX(last) - toX(0))) * last));
    };
    node.onpointerdown = node.onpointermove = seek;
    return node;
  }
}
