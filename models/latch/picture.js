// The latch between its setters and its owner.

function draw({ state: s, constants: c, name }) {
  const owner = c.NSetters + 1, setters = keys(s.posted), main = s.mem.main;
  const asleep = s.pc[owner] === "Sleep" && !s.signalled;
  const calling = (p) => !["Post", "Done"].includes(s.pc[p]);
  const missed = setters.find((p) => s.found[p] < s.posted[p]);
  const lost = asleep && missed && !setters.some(calling);

  const setter = (p) => box(name(p), calling(p) && "busy", `posted: ${s.posted[p]}`, `in memory: ${main.work[p]}`, calling(p) && "in SetLatch");
  const flag = (title, isSet) => box(title, isSet ? "good" : "faint", isSet ? "set" : "clear");
  return [
    shelf("Work", "", setters.map(setter), box(name(owner), lost ? "bad" : asleep && "busy", `found: ${values(s.found).join(", ")}`, asleep && "asleep")),
    shelf("The latch", "as main memory has it", flag("is_set", main.is_set[1]), flag("maybe_sleeping", main.maybe_sleeping[1]), flag("signal", s.signalled)),
    c.Memory !== "sc" && storeBuffers(s.mem.cpus, name, (field, p) => (field === "work" ? `work[${p}]` : field)),
    lost && alarm(`The owner sleeps on ${name(missed)}'s work, and no signal is coming.`),
  ];
}
