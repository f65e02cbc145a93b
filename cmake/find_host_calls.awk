# Reads unoptimised PTX, and fails if a kernel can reach a function or a variable that only the host has.
# nvcc gives those the address 0, often with no warning, and its optimiser then deletes every path that leads there.
# The walk is over basic blocks, so that a branch under a constant false condition does not count.

function add_edge(to) { edges[block] = edges[block] " " to }

function add_edges_to_symbols(text,    words, count, i) {
  count = split(text, words, /[^A-Za-z0-9_$]+/)
  for (i = 1; i <= count; ++i)
    if (words[i] ~ /^(\$L|[A-Za-z_])/) add_edge(words[i])
}

function begin_block(name) {
  if (falls_through) add_edge(name)
  block = name
  owner[block] = routine
  falls_through = 1
  split("", constants)
}

function add_use(what) {
  ++use_count
  use_block[use_count] = block
  use_file[use_count] = file
  use_line[use_count] = line
  use_what[use_count] = what
}

# The standard library's checks, such as that of optional::value(), call a host function only when they fail.
function is_standard_failure(use) {
  return owner[use_block[use]] ~ /^_ZN?[KRO]*St/ && returns_nothing[use] &&
         (takes_nothing[use] || has_message[owner[use_block[use]]])
}

# Whether a function calls the pointer in one of its parameters without testing it, or passes it to one that does.
function is_called(parameter,    receivers, count, i) {
  if (parameter in is_tested) return 0
  if (!(parameter in called)) {
    called[parameter] = 0
    count = split(passed_to[parameter], receivers, " ")
    for (i = 1; i <= count; ++i)
      if (is_called(receivers[i])) called[parameter] = 1
  }
  return called[parameter]
}

function is_mistake(use) { return use in use_receiver ? is_called(use_receiver[use]) : !is_standard_failure(use) }

function walk(    queue, head, tail, targets, count, i) {
  for (queue[head = tail = 1] = "roots"; head <= tail; ++head) {
    count = split(edges[queue[head]], targets, " ")
    for (i = 1; i <= count; ++i) {
      if (targets[i] in reached_from || !(targets[i] in owner)) continue
      reached_from[targets[i]] = queue[head]
      queue[++tail] = targets[i]
    }
  }
}

function report(use,    at, last) {
  printf "%s:%d: error: a kernel %s that only the host has\n", files[use_file[use]], use_line[use], use_what[use]
  for (at = use_block[use]; at != "roots"; at = reached_from[at]) {
    if (owner[at] != last) print (last == "" ? "  in " : "  called by ") owner[at]
    last = owner[at]
  }
  has_failed = 1
}

$1 == ".file" { files[$2] = $0; sub(/^[^"]*"/, "", files[$2]); sub(/".*/, "", files[$2]); next }
$1 == ".loc" { file = $2; line = $3; next }

# Outside the functions. Kernels, exported functions and those in tables of virtual functions are the roots.
routine == "" {
  block = "roots"
  if (/^(\.[a-z]+ +)?\.(entry|func)[ \t]/) {
    is_root = /\.entry|\.visible/
    declared = $0
    sub(/\([^)]*retval[^)]*\)/, "", declared)
    sub(/\(.*/, "", declared)
    sub(/.*[ \t]/, "", declared)
  } else if (/^\{/ && declared != "") {
    routine = declared
    declared = ""
    if (is_root) add_edge(routine)
    split("", parameters)
    falls_through = 0
    begin_block(routine)
  } else if (/;/) {
    declared = ""
    if (/=/) add_edges_to_symbols($0)
  }
  next
}

/^\}/ { routine = ""; next }
/^\$L__BB.*:/ { begin_block(substr($1, 1, length($1) - 1)); next }
!falls_through { next }

{ gsub(/[,;]/, " ") }
/\$str/ { has_message[routine] = 1 }
$1 ~ /^mov\.(pred|[bu]64)$/ && $3 ~ /^-?[0-9]+$/ { constants[$2] = $3 + 0; next }
$1 == "not.pred" && $3 in constants { constants[$2] = !constants[$3]; next }
$1 ~ /^@%p/ && $2 ~ /^bra/ && substr($1, 2) in constants {
  if (!constants[substr($1, 2)]) next
  falls_through = 0
}
$1 ~ /^(bra|ret)/ { falls_through = 0 }

/\.callprototype/ { prototype = $0 }
NF == 1 && $1 in constants {
  add_use("calls a function")
  returns_nothing[use_count] = prototype ~ /callprototype \(\)/
  takes_nothing[use_count] = prototype ~ /_ \(\) *$/
}
$1 ~ /^(ld|st)\.[a-z][0-9]/ && match($0, /\[%rd[0-9]+/) && substr($0, RSTART + 1, RLENGTH - 1) in constants {
  add_use("uses a variable")
}

# A host function may also be passed as an argument.
$1 ~ /^ld\.param\.[bu]64$/ && $3 ~ /_param_[0-9]+\]/ { parameters[$2] = substr($3, 2, length($3) - 2) }
$1 ~ /^setp/ && $3 in parameters { is_tested[parameters[$3]] = 1 }
/^[ \t]*\{/ { split("", arguments) }
$1 == "st.param.b64" && $2 ~ /^\[param/ { arguments[substr($2, 7) + 0] = $3 in constants ? constants[$3] : $3 }
NF == 1 && $1 in parameters { called[parameters[$1]] = 1 }
NF == 1 && $1 ~ /^_Z/ {
  for (position in arguments) {
    receiver = $1 "_param_" position
    if (arguments[position] in parameters) {
      passed_to[parameters[arguments[position]]] = passed_to[parameters[arguments[position]]] " " receiver
    } else if (arguments[position] == "0") {
      add_use("passes on a function")
      use_receiver[use_count] = receiver
    }
  }
}

# Only these can name a label or a function.
/bra|^[ \t]*(mov|[A-Za-z_$][A-Za-z0-9_$]* *$)/ { add_edges_to_symbols($1 ~ /^mov/ ? $3 : $0) }

END {
  walk()
  for (use = 1; use <= use_count; ++use)
    if (use_block[use] in reached_from && is_mistake(use)) report(use)
  if (has_failed)
    print "Mark the function HEDDLE_FUNCTION (KOKKOS_FUNCTION), capture the variable, or wrap the use in HEDDLE_ON_HOST."
  exit has_failed
}
