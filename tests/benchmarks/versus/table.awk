# Compares the rows that a program printed on Heddle and on Kokkos. Each file may hold several runs, and the best counts.
# Usage: awk -f table.awk HEDDLE_ROWS KOKKOS_ROWS
function keep_least(times, key, time) { if (!(key in times) || time < times[key]) times[key] = time }
function magnitude(x) { return x < 0 ? -x : x }

FNR == 1 { ++side }
NF == 4 && $2 ~ /^[0-9.]+$/ {
  if (side == 1 && !((1, $1) in best)) names[++count] = $1
  keep_least(best, side SUBSEP $1, $2 + 0)
  keep_least(by_hand, $1, $4 + 0)
  checksum[side, $1] = $3
}

END {
  printf "%-40s %12s %12s %8s %8s\n", "case", "Heddle, us", "Kokkos, us", "/Kokkos", "/by hand"
  for (k = 1; k <= count; ++k) {
    name = names[k]; ours = best[1, name]; theirs = best[2, name]
    if (theirs < 0.1) continue  # A call that does nothing on this back end.
    speed = theirs / (ours > 0.001 ? ours : 0.001)
    agrees = checksum[1, name] !~ /nan/ && magnitude(checksum[1, name] - checksum[2, name]) <= 1e-4 * magnitude(checksum[2, name])
    printf "%-40s %12.2f %12.2f %8.2f %8s%s\n", name, ours, theirs, speed,
           (by_hand[name] > 0 ? sprintf("%.2f", by_hand[name] / ours) : ""), (agrees ? "" : "  RESULTS DIFFER")
    ++rows; logarithms += log(speed); slower += speed < 0.97; differing += !agrees
  }
  if (rows) printf "geometric mean %.2f times Kokkos; %d of %d rows are slower by over 3%%\n", exp(logarithms / rows), slower, rows
  exit differing > 0 || rows == 0
}
