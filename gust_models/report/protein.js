// Draws a profile from plots/profiles.py, which decides everything but the pixels.

function shape(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

const OUTLINES = {
  o: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  v: "m-4.5-4h9l-4.5 9z",
  D: "m-4.5 0l4.5-4.5l4.5 4.5l-4.5 4.5z",
  s: "m-3.3-3.3h6.6v6.6h-6.6z",
};

function head(mark, x, y, ...children) {
  const d = `M${x} ${y}${OUTLINES[mark.marker]}`;
  return shape("path", { d, fill: mark.colour, stroke: "#fff", "stroke-width": 0.5 }, ...children);
}

function drawProtein(gene, rates, atlas, width, { marks, summitColour, domainColours }) {
  const [left, right, top] = [56, width - 24, rates ? 90 : 32];
  const base = top + 140;
  const [bar, hang] = atlas ? [16, 60] : [8, 0];
  const foot = base + bar + hang;
  const peak = Math.max(2, gene.stems.at(-1)?.[2] ?? 0);
  const x = (residue) => left + ((right - left) * residue) / gene.length;
  const y = (share) => base - (base - top) * share;
  const svg = shape("svg", { width, height: foot + 42, role: "img", "aria-label": "Mutations along the protein" });
  const line = (d, stroke = "#666", thickness = 0.7) =>
    svg.append(shape("path", { d, stroke, fill: "none", "stroke-width": thickness }));
  const box = (x, y, width, height, fill) => svg.append(shape("rect", { x, y, width, height, fill }));
  const text = (x, y, words, anchor = "middle", more = {}) =>
    svg.append(shape("text", { x, y, "text-anchor": anchor, ...more }, words));
  const scale = (low, high, most, name) => {
    line(`M${left - 12} ${low}h4V${high}h-4`);
    text(left - 15, low, "0", "end");
    text(left - 15, high, most, "end");
    text(0, 0, name, "middle", { transform: `translate(8 ${(low + high) / 2}) rotate(-90)` });
  };

  if (gene.summit_start) {
    const start = x(gene.summit_start);
    box(start - 4, top - 8, x(gene.summit_end) - start + 8, base - top + 8, summitColour);
  }
  const curve = gene.density.map((percent, i, all) => `${x((i * gene.length) / (all.length - 1))} ${y(percent / 100)}`);
  if (curve.length) line(`M${curve.join("L")}`, "#bbb", 1.5);
  if (rates) {
    const [most, each] = [Math.max(1, Math.ceil(Math.max(...rates))), (right - left) / rates.length];
    rates.forEach((rate, i) => {
      const rise = (40 * rate) / most;
      if (rate >= 0) box(left + i * each, 52 - rise, each + 0.4, rise + 0.6, "#666");
    });
    scale(52, 12, most, "Rate");
  }
  box(left, base, right - left, bar, atlas ? "#e8e8e8" : "#bbb");
  if (atlas) {
    for (const [start, end, name, colour] of atlas.domains) {
      const room = x(end) - x(start);
      const hint = shape("title", {}, name);
      svg.append(shape("rect", { x: x(start), y: base, width: room, height: bar, fill: domainColours[colour] }, hint));
      const letters = Math.floor(room / 7.5);
      const words = name.length <= letters ? name : `${name.slice(0, letters - 1)}…`;
      if (letters >= Math.min(name.length, 4)) text(x(start) + room / 2, base + bar / 2, words, "middle", { "pointer-events": "none" });
    }
    const most = Math.max(2, ...atlas.stems.map(([, count]) => count));
    const drop = (count) => base + bar + ((hang - 6) * count) / most;
    line(atlas.stems.map(([residue, count]) => `M${x(residue)} ${base + bar}V${drop(count)}`).join(""), "#666", 1.2);
    scale(base + bar, drop(most), most, "Atlas");
    if (atlas.top) {
      const [residue, name] = atlas.top;
      const isLeft = residue < gene.length / 2;
      text(x(residue) + (isLeft ? 5 : -5), drop(most) - 4, name, isLeft ? "start" : "end", { class: "haloed" });
    }
    line(`M${left} ${foot}H${right}`);
  }
  const ticks = [1, gene.length];
  const step = gene.step * (width < 420 ? 2 : 1);
  for (let at = step; x(at) < right - 44; at += step) ticks.push(at);
  for (const tick of ticks) {
    line(`M${x(tick)} ${foot}v4`);
    text(x(tick), foot + 13, tick);
  }
  text((left + right) / 2, foot + 32, `Residue${gene.unplaced ? ` (${gene.unplaced} without one not drawn)` : ""}`);
  scale(base, top, peak, "Mutations");
  for (const label of gene.labels.slice(0, width < 420 ? 1 : undefined)) {
    line(`M${x(label.residue)} ${base}V${top - 12}`, "#e0e0e0");
    text(Math.max(left, Math.min(x(label.centre), width - 4 * label.text.length)), top - 20, label.text);
  }
  line(gene.stems.map(([residue, , count]) => `M${x(residue)} ${base}V${y(count / peak)}`).join(""));
  for (const [residue, mark, count] of gene.stems) {
    const hint = shape("title", {}, `${count} ${marks[mark].name} at residue ${residue}`);
    svg.append(head(marks[mark], x(residue), y(count / peak), hint));
  }
  return svg;
}
