// The buffers with the freelist's links, the clock hand, and what each process has in hand.

function draw({ state: s, before, action, process, constants: c, name, waitsFor }) {
  const END = -1, NOT_IN_LIST = -2, buffers = keys(s.freeNext), backends = keys(s.buf);
  const listed = buffers.filter((b) => s.freeNext[b] !== NOT_IN_LIST);
  const { path } = follow(s.firstFreeBuffer, s.freeNext);
  const cycle = buffers.map((b) => follow(b, s.freeNext).cycle).find((found) => found.length) ?? [];
  const lost = listed.filter((b) => !path.includes(b)), unmarked = path.filter((b) => !listed.includes(b));
  const hasVictim = (p) => ["PinVictim", "WriteVictim", "CleanVictim", "LockMapping", "Claim", "GiveUp"].includes(s.pc[p]);
  const shared = buffers.find((b) => backends.filter((p) => hasVictim(p) && s.buf[p] === b).length > 1);
  const using = (p) => ["Modify", "MarkDirty", "Unpin"].includes(s.pc[p]);
  const robbed = backends.find((p) => using(p) && s.tag[s.buf[p]] !== s.page[p]);
  const lostPage = keys(s.disk).find((p) => (s.contents[buffers.find((b) => s.tag[b] === p)] ?? s.disk[p]) !== s.latest[p]);
  const retreated = keys(s.position).find((p) => s.position[p] < before.position[p]);
  const counted = s.completePasses * buffers.length + s.hand, atomic = c.Design === "atomic-hand", split = c.Design === "split-lock";

  const buffer = (b) => box(
    `Buffer ${b}`,
    [...cycle, ...lost, ...unmarked, shared].includes(b) ? "bad" : listed.includes(b) && "good",
    s.tag[b] ? `page ${s.tag[b]}${s.dirty[b] ? ", dirty" : ""}` : "no page",
    `pins ${s.refcount[b]}, usage ${s.usage[b]}`,
    toned("", { [END]: "end of list", [NOT_IN_LIST]: "not in list" }[s.freeNext[b]] ?? `next: ${s.freeNext[b]}`),
  );
  const links = listed.filter((b) => s.freeNext[b] !== END).map((b) => [b, s.freeNext[b], cycle.includes(b) && "bad"]);
  const pointers = [["first", s.firstFreeBuffer], [path.length ? "last" : "last (stale)", s.lastFreeBuffer], ["clock hand", (s.hand % buffers.length) + 1]];

  function worker(p) {
    const held = s.buf[p] || s.target[p] || s.doomed[p];
    const doing = present([
      s.page[p] > 0 && `${using(p) ? "has pinned" : "wants"} page ${s.page[p]}`,
      held > 0 && `${hasVictim(p) ? "victim:" : "at"} buffer ${held}`,
      s.listLock === p && toned("", "holds the freelist lock"),
      buffers.map((b) => s.headerLock[b] === p && toned("", `holds buffer ${b}'s header`)),
      buffers.map((b) => (s.contentLock[b] === p || s.contentSharers[b].includes(p)) && toned("", `has buffer ${b}'s content lock`)),
      waitsFor(p) && toned("busy", `waits for ${waitsFor(p)}`),
    ]);
    return doing.length > 0 && box(name(p), waitsFor(p) && "busy", doing);
  }
  const workers = present(keys(s.pc).map(worker));
  const walk = path.length ? [...path, s.freeNext[path.at(-1)] > 0 ? `${s.freeNext[path.at(-1)]} → …` : "end"].join(" → ") : "empty";
  return [
    shelf("Buffers", `the freelist: ${walk}`, chain(buffers.map(buffer), links, pointers)),
    (split || atomic) && shelf(
      "Counters",
      "",
      split && box(`Length ${s.numFree}`, s.numFree < c.LowWatermark && "busy", `watermarks ${c.LowWatermark} and ${c.HighWatermark}`),
      split && box("Bgwriter's latch", !s.latch && "faint", s.latch ? "set" : "not set"),
      atomic && box("Clock", "", `hand ${s.hand}, completePasses ${s.completePasses}`, `real ticks: ${s.ticks}`),
    ),
    shelf("Processes at work", "", workers.length ? workers : remark("None.")),
    cycle.length > 0 && alarm(`The links form a cycle: ${[...cycle, cycle[0]].join(" → ")}.`),
    lost.length > 0 && alarm(`Buffer ${lost[0]} is marked as listed, but the list does not lead to it.`),
    unmarked.length > 0 && alarm(`The list leads to buffer ${unmarked[0]}, which is marked as not in it.`),
    !cycle.length && path.length > 0 && s.freeNext[s.lastFreeBuffer] !== END && alarm(`lastFreeBuffer is ${s.lastFreeBuffer}, which is not the end of the list.`),
    split && s.numFree !== listed.length && alarm(`The length says ${s.numFree}, but the list has ${listed.length}.`),
    c.Memory === "weak" && storeBuffers(s.mem, name, (field) => field),
    shared && alarm(`Two backends have buffer ${shared} as their victim.`),
    robbed && alarm(`${name(robbed)} has pinned page ${s.page[robbed]}, but its buffer now holds another.`),
    action === "Invalidate" && before.mappingLock !== process
      && alarm(`${name(process)} has invalidated a buffer without the mapping lock.`),
    lostPage && alarm(`A change to page ${lostPage} is lost.`),
    backends.map((p) => c.Audit && s.pc[p] === "Fail" && s.passed[p].length < buffers.length
      && alarm(`${name(p)} reports that no buffer is unpinned, having seen only buffer ${s.passed[p].join(", ")}.`)),
    atomic && s.hand % buffers.length !== s.ticks % buffers.length && alarm("The hand has lost its place: a tick was overwritten."),
    atomic && !values(s.pc).includes("Wrap") && counted !== s.ticks && alarm(`The counters account for ${counted} ticks of ${s.ticks}.`),
    retreated && alarm(`${name(retreated)} sees the sweep go back from ${before.position[retreated]} to ${s.position[retreated]}.`),
  ];
}
