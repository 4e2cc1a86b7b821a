// How the state of a pipeline or an entity is put into words, on every page that shows it.
import { badge, count, notice, number, time } from "./parts.js";

const NOT_WRITING = { WAITING: "warn", FAILED: "bad", STARTING: "info" };

/** Green only if its changes are being written, and nothing speaks against its table being equal. */
export function stateBadge(pipeline, entity) {
  const running = entity.state === "RUNNING";
  if (running && NOT_WRITING[pipeline.phase]) return badge(pipeline.phase);
  return [badge(entity.state, running && entity.warning ? "plain" : undefined), entity.warning && badge("WARNING")];
}

export function phaseNotice({ phase, error }) {
  if (phase === "STANDBY") return notice("info", "Another process holds the lease. Give commands in that one's console.");
  const tone = NOT_WRITING[phase];
  return tone ? notice(tone, `The pipeline ${phase === "FAILED" ? "has" : "is"} ${phase.toLowerCase()}, so nothing is written. `, error) : error && notice("warn", error);
}

export function snapshotText({ done, reload, rows, estimatedRows, percent, secondsLeft }) {
  const total = estimatedRows ? ` of about ${number(estimatedRows)} rows (${percent}%)` : " rows";
  return done ? "Complete" : `${reload ? "Reloading" : "Copying"}: ${number(rows)}${total}${timeLeft(secondsLeft)}`;
}

export function timeLeft(seconds) {
  if (!seconds) return "";
  const minutes = Math.round(seconds / 60);
  return `, about ${seconds < 120 ? `${Math.ceil(seconds)} s` : minutes < 120 ? `${minutes} min` : `${(seconds / 3600).toFixed(1)} h`} left`;
}

export function verifiedText({ verified, verifying }) {
  const result = verified && (verified.unexplained ? `${count(verified.unexplained, "row")} differed` : "Equal");
  return [verified ? [result, " at ", time(verified.at)] : "Never", verifying && " (verifying)"];
}
