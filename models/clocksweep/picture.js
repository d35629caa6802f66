// The buffers under the hand, what the counters make of its laps, and what each backend holds.

function draw({ state: s, constants: c, name, waitsFor }) {
  const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
  const buffers = upTo(c.NBuffers), backends = upTo(c.NBackends);
  const position = s.completePasses * c.NBuffers + s.nextVictimBuffer;
  const wrapping = backends.filter((p) => ["Wrap", "CountSpan", "Reread", "WrapOnce"].includes(s.pc[p]));
  const outOfTurn = s.nextVictimBuffer % c.NBuffers !== s.ticks % c.NBuffers;
  const miscounted = !outOfTurn && !wrapping.length && position !== s.ticks;
  const retreat = values(s.retreat).find(Boolean);
  const pool = (boxes) => shelf("Buffers", "", chain(boxes, [], [["clock hand", (s.nextVictimBuffer % c.NBuffers) + 1]]));

  const hand = [
    shelf(
      "The hand",
      "",
      box(`nextVictimBuffer ${s.nextVictimBuffer}`, outOfTurn && "bad", `completePasses ${s.completePasses}`),
      box(`Position ${position}`, miscounted && "bad", "as the bgwriter would read it"),
      box(`Ticks ${s.ticks}`, "faint", "in truth"),
      wrapping.map((p) => box(name(p), "busy", "has passed the end of the pool")),
    ),
    outOfTurn && alarm("The hand has lost its place: a tick was overwritten."),
    miscounted && alarm(`The counters make it ${position} ticks, but there have been ${s.ticks}.`),
    retreat && alarm(`The bgwriter sees the sweep go back by ${retreat}.`),
  ];
  if (!s.state || c.HandOnly) return [pool(buffers.map((b) => box(`Buffer ${b}`, ""))), ...hand];

  const at = (p, ...labels) => labels.includes(s.pc[p]);
  const evicting = (p) => s.oldTag[p] > 0, renaming = (p) => at(p, "Insert", "Collide", "LockForTag", "SetTag");
  const hasPage = (p) => !evicting(p) && at(p, "ReadIn", "LockForIO", "EndIO", "WaitIO", "Modify", "MarkDirty", "Release");
  const hasVictim = (p) => evicting(p) || renaming(p);
  const pinners = (b) => backends.filter((p) => s.buf[p] === b && (hasVictim(p) || hasPage(p) || at(p, "RecheckTag")));
  const robbed = (p) => (hasPage(p) || evicting(p)) && s.tag[s.buf[p]] !== (s.oldTag[p] || s.page[p]);

  function damage(b) {
    const pins = pinners(b), victimOf = pins.find(renaming), loser = pins.find(robbed), word = s.state[b];
    if (pins.filter(hasVictim).length > 1) return `Two backends have buffer ${b} as their victim.`;
    if (loser) return `${name(loser)} has pinned page ${s.oldTag[loser] || s.page[loser]}, but buffer ${b} does not hold it.`;
    if (victimOf && (pins.length > 1 || word.tagValid || word.valid || word.dirty)) return `${name(victimOf)} takes buffer ${b} to be its own, but it is in use.`;
    return pins.length !== word.refcount && `Buffer ${b}'s refcount is ${word.refcount}, but should be ${pins.length}.`;
  }
  const buffer = (b) => box(
    `Buffer ${b}`,
    damage(b) ? "bad" : s.state[b].refcount > 0 && "busy",
    s.tag[b] ? `page ${s.tag[b]}${s.state[b].dirty ? ", dirty" : s.state[b].valid ? "" : ", not read yet"}` : "no page",
    `pins ${s.state[b].refcount}, usage ${s.state[b].usage}`,
    s.state[b].locked && toned("busy", "header locked"),
    s.state[b].content && toned("busy", "content locked"),
  );
  const worker = (p) => s.page[p] > 0 && box(
    name(p),
    waitsFor(p) && "busy",
    `${hasPage(p) ? "has" : "wants"} page ${s.page[p]}`,
    s.buf[p] > 0 && `${hasVictim(p) ? "victim:" : "at"} buffer ${s.buf[p]}`,
    waitsFor(p) && toned("busy", `waits for ${waitsFor(p)}`),
  );
  const workers = present(backends.map(worker)), pages = keys(s.table);
  const astray = pages.find((p) => !s.mappingLock[p] && buffers.some((b) => (s.table[p] === b) !== (s.tag[b] === p)));
  const kept = (p) => s.contents[buffers.find((b) => s.tag[b] === p && s.state[b].valid)] ?? s.disk[p];
  const lost = pages.find((p) => kept(p) !== s.latest[p] && !(c.NDrops && p === c.NBuffers));
  return [
    pool(buffers.map(buffer)),
    shelf("The table", "", pages.map((p) => box(`Page ${p}`, p === astray ? "bad" : !s.table[p] && "faint", s.table[p] ? `buffer ${s.table[p]}` : "no buffer"))),
    shelf("Backends at work", "", workers.length ? workers : remark("None.")),
    ...hand,
    buffers.map((b) => damage(b) && alarm(damage(b))),
    astray && alarm(`The table and the tags disagree about page ${astray}.`),
    lost && alarm(`A change to page ${lost} is lost.`),
  ];
}
