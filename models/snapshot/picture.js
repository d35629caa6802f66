// The proc array, the cache, each snapshot being taken, and what has really become of each xid.

function draw({ state: s, before, action, process, constants: c, name }) {
  const backends = keys(s.snapshot), list = (xids) => xids.join(", ") || "none";
  const assigned = keys(s.status).filter((xid) => xid < s.nextXid);
  const describe = ({ xmin, xmax }, xip) => [`xmin ${xmin}, xmax ${xmax}`, `xip: ${list(xip)}`];

  function entry(e) {
    const subxids = values(s.procSubxids[e]).slice(0, s.procNsubxids[e]), dummy = !backends.includes(e);
    return (!dummy || s.procXid[e] > 0) && box(
      dummy ? `Prepared by ${e - backends.length}` : name(e),
      !s.procXid[e] && !s.procXmin[e] && "faint",
      `xid ${s.procXid[e] || "–"}, xmin ${s.procXmin[e] || "–"}`,
      subxids.length > 0 && `subxids ${list(subxids)}`,
      s.newXid[e] > 0 && toned("busy", `xid ${s.newXid[e]} is not here yet`),
    );
  }
  const cache = box(
    s.cacheValid ? "Cache: valid" : "Cache: invalid",
    s.cacheValid ? "good" : "faint",
    describe(s.cache, values(s.cache.xip).slice(0, s.cache.xcnt)),
    s.cacheLock > 0 && toned("busy", `${name(s.cacheLock)} has the try-lock`),
  );

  // Nothing ends while a backend shares the lock, so its finished snapshot can be held against the truth.
  const taking = (b) => s.request[b].op === "snapshot";
  function faultOf(b) {
    if (!taking(b) || !s.request[b].done || !s.sharers.includes(b)) return null;
    const { xmin, xmax, xip } = s.snapshot[b], running = (xid) => xid >= xmin && (xid >= xmax || values(xip).includes(xid));
    const wrong = keys(s.status).find((xid) => !s.request[b].xids.includes(xid) && s.status[xid] === (running(xid) ? "committed" : "in progress"));
    if (wrong) return `${name(b)}'s snapshot shows xid ${wrong} as ${running(wrong) ? "running" : "finished"}, but it is ${s.status[wrong]}.`;
    // The shared cache does not promise that a snapshot is the same as a fresh one.
    const ended = c.Design === "scan" && values(xip).find((xid) => s.status[xid] === "aborted");
    if (ended) return `${name(b)}'s snapshot lists xid ${ended}, which has aborted.`;
    const stale = c.Design === "completion-count" && xmax !== s.latestCompletedXid + 1;
    return stale && `${name(b)} reuses xmax ${xmax}, where a new scan would give ${s.latestCompletedXid + 1}.`;
  }
  // How far it has come depends on the label, since a field may be read as 0.
  function soFar(b) {
    const fields = describe(s.snapshot[b], values(s.snapshot[b].xip));
    if (["ShareLock", "TestCount", "TestValid", "ReadXmax", "CopyXmin"].includes(s.pc[b])) return "nothing yet";
    return { CopyXmax: `xmin ${s.snapshot[b].xmin}`, CopyCount: fields[0] }[s.pc[b]] ?? fields;
  }
  function snapshot(b) {
    const kept = s.previous[b], outrun = s.horizon > s.oldestInUse[b];
    return [
      taking(b) && box(
        `${name(b)}: ${s.request[b].done ? "taken" : "being taken"}`,
        faultOf(b) && "bad",
        soFar(b),
      ),
      c.Design === "completion-count" && kept.xmax > 0
        && box(`${name(b)}: kept for reuse`, "faint", describe(kept, values(kept.xip)), s.previousCount[b] > 0 && `at count ${s.previousCount[b]}`),
      s.imported?.[b] > 0 && box(`${name(b)}: being imported`, "", `xmin ${s.imported[b]}`),
      c.NVacuums > 0 && s.oldestInUse[b] <= keys(s.status).length + 1 && box(`${name(b)}: in use`, outrun && "bad", `xmin ${s.oldestInUse[b]}`),
    ];
  }
  const snapshots = present(backends.map(snapshot));
  const truth = assigned.map((xid) => [`${xid}: ${s.status[xid]}`]);
  return [
    shelf("Proc array", `latestCompletedXid ${s.latestCompletedXid}`, keys(s.procXid).map(entry), c.Standby && box("KnownAssignedXids", "", list(s.knownAssigned))),
    (c.Design !== "scan" || c.NVacuums > 0) && shelf(
      "Shared",
      "",
      c.Design === "shared-cache" && cache,
      c.Design === "completion-count" && box("Completion count", "", s.completionCount),
      c.NVacuums > 0 && box("Vacuum's horizon", !s.horizon && "faint", s.horizon || "none yet"),
    ),
    shelf("Snapshots", "running: the xids in xip, and all from xmax up", snapshots.length ? snapshots : remark("None is being taken.")),
    shelf("The truth about each xid", "", truth.length ? cells(truth) : remark("None is assigned yet.")),
    c.Memory !== "sc" && storeBuffers(s.mem, name, (field, slot) => (slot ? `${field}[${slot}]` : field)),
    action === "ClearTransaction" && before.exclusive !== process
      && alarm(`${name(process)} has changed the completion count without the exclusive lock.`),
    backends.map((b) => faultOf(b) && alarm(faultOf(b))),
    backends.map((b) => s.horizon > s.oldestInUse[b] && alarm(`Vacuum's horizon, ${s.horizon}, has passed the xmin of ${name(b)}'s snapshot.`)),
  ];
}
