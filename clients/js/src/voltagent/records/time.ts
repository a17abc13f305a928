/** Dates are clamped to RFC 3339's range, because callers use extreme ones to mean "no limit". */
const [EARLIEST, LATEST] = [Date.parse("0001-01-01"), Date.parse("9999-12-01")];

/** A Date's first microsecond. */
export function startOf(date: Date): string {
  return new Date(Math.min(Math.max(new Date(date).getTime(), EARLIEST), LATEST)).toISOString();
}

/** A Date's last microsecond. */
export function endOf(date: Date): string {
  return startOf(date).replace("Z", "999Z");
}
