# The compiler launcher of a target that links Heddle. It gives the GPU's compiler the flags that the source would have
# had as C++, which only CMake's generator can work out, and refuses kernels that nvcc would silently cut short.
# Usage: compile_for_device.sh CUDA|HIP FLAGS_FILE [LAUNCHER...] --compiler COMPILER ARGUMENT...
# Each line of FLAGS_FILE is a scope, a tab and a flag. The scope is a source's path, `all`, or `default` for what
# CMake gives the GPU's language unasked.
set -euo pipefail
shopt -s extglob

language=$1 flags_file=$2
shift 2
launcher=()
while [[ $1 != --compiler ]]; do launcher+=("$1") && shift; done
compiler=$2
shift 2

# Sets `options` from words. An option and its operands become one element, with a newline between them.
group() {
  local word wants_operand=
  options=()
  for word; do
    if ((${#options[@]})) && [[ $wants_operand || $word != [-@]* ]]; then
      options[-1]+=$'\n'$word
      wants_operand=
    else
      options+=("$word")
      [[ ! $word =~ ^(-X[a-z]+|-mllvm|--[a-z]+-options)$ ]] || wants_operand=1
    fi
  done
}

# Appends an option's words to the array named first.
append() {
  local -n array=$1
  mapfile -t -O "${#array[@]}" array <<<"$2"
}

# Puts a backslash before each of the given characters in `word`. A backslash, if it is one of them, must come first.
escape() {
  local character
  for character; do word=${word//"$character"/"\\$character"}; done
}

# nvcc splits a value at commas, takes off one level of backslashes, and hands what is left to a shell.
append_for_host_compiler() {
  local word
  while IFS= read -r word; do
    printf -v word %q "$word"
    escape \\ , \" ' '
    command+=("-Xcompiler=$word")
  done <<<"$1"
}

# The same, but nvcc puts these between double quotes.
append_for_preprocessor() {
  local word=$1
  escape \\ \$ \`
  escape \\ , \"
  append command "$word"
}

append_for_nvcc() {
  local other_char=-fsigned-char
  [[ $HOSTTYPE != x86_64 ]] || other_char=-funsigned-char
  case $1 in
    # These would judge the code that nvcc writes, or clash with it at the link.
    -pedantic* | -W?(error=)@(pedantic|old-style-cast|extra-semi) | -flto*) ;;
    -fshort-enums | -fshort-wchar | -fpack-struct* | -fsingle-precision-constant | "$other_char")
      echo "$source: error: nvcc cannot apply $1 to kernels, whose types would then differ from the host's" >&2
      exit 1 ;;
    -ffp-contract=off) command+=("-Xcompiler=$1" --fmad=false) ;;
    -[DUI]*) append_for_preprocessor "$1" ;;
    -Wp,-[DU]*) append_for_preprocessor "$(tr , '\n' <<<"${1#-Wp,}")" ;;
    -include* | --include[=$'\n']* | -isystem*)
      append_for_preprocessor "$(sed -zE 's/^-?(-include|-isystem)[=\n]?/\1\n/' <<<"$1")" ;;
    -Werror | -Xclang* | -Xpreprocessor* | -Xassembler*) append_for_host_compiler "$1" ;;
    *) if is_nvcc_option "$1"; then append command "$1"; else append_for_host_compiler "$1"; fi ;;
  esac
}

is_nvcc_option() {
  : "${nvcc_help:=$("$compiler" --help)}"
  local name=${1%%[=$'\n']*} operand=${1#*[=$'\n']}
  case $name in
    -Werror) [[ $nvcc_help == *" ${operand%%,*}"$'\n'* ]] ;;
    -X*) ;;
    *) [[ $nvcc_help == *"($name)"* || $nvcc_help == *$'\n'"$name "* ]] ;;
  esac
}

group "$@"
given=("${options[@]}")
for option in "${given[@]}"; do
  case $option in
    -c$'\n'*) source=${option#*$'\n'} ;;
    -o$'\n'*) object=${option#*$'\n'} ;;
    -MF$'\n'*) depfile=${option#*$'\n'} ;;
  esac
done

cxx_words=() default_words=() precompiled=()
while IFS=$'\t' read -r scope flag; do
  if [[ $scope == default ]]; then
    eval "default_words+=(${flag#SHELL:})"
  elif [[ $scope == all || $scope -ef $source ]]; then
    case $flag in
      SHELL:*) eval "cxx_words+=(${flag#SHELL:})" ;;
      PRECOMPILED:*) precompiled+=(-include "$(tr -d '<>"' <<<"${flag#*:}")") ;;
      NOT_PRECOMPILED) precompiled=() ;;
      *) cxx_words+=("$flag") ;;
    esac
  fi
done <"$flags_file"

# C++'s flags come first, so that those meant for the GPU's language alone have the last word.
declare -A is_replaced
command=("$compiler")
group "${cxx_words[@]}" "${precompiled[@]}"
for option in "${options[@]}"; do
  is_replaced[$option]=1
  if [[ $option =~ ^-std=(c|gnu)\+\+(98|03|0x|1.|20|2a)$ ]]; then
    continue # Heddle asks for C++20.
  elif [[ $option == -std=* ]]; then
    later_standard=$option
  elif [[ $language == CUDA ]]; then
    append_for_nvcc "$option"
  else
    append command "$option"
  fi
done
for option in "${default_words[@]}"; do is_replaced[$option]=1; done
for option in "${given[@]}"; do
  [[ ${is_replaced[$option]-} ]] || append command "$option"
done
command+=(${later_standard-})

# After a failure there must be no object that looks up to date.
trap '(($? == 0)) || rm -f "$object"; rm -f "$object.ptx"' EXIT
[[ ! ${VERBOSE-} ]] || echo "${launcher[@]}" "${command[@]}"
"${launcher[@]}" "${command[@]}"
if [[ -f ${depfile-} ]]; then
  # The build tool cannot see these flags, so the object depends on their file.
  rule=$(<"$depfile")
  echo "${rule%%:*}: ${flags_file// /\\ }${rule#*:}" >"$depfile"
fi
[[ $language == CUDA ]] || exit 0
# An object that registers no kernel, and that no other can call into, has nothing to search.
grep -qaE '__cudaRegister(Function|LinkedBinary)' "$object" || exit 0

# The calls that nvcc drops are still there in unoptimised PTX. The newest architecture stands for all.
architecture=$("${command[@]}" -dryrun 2>&1 | grep -o -- '-arch compute_[0-9a-z]*' | sort -V | tail -n 1)
group "${command[@]:1}"
command=("$compiler")
for option in "${options[@]}"; do
  [[ ${option%%[=$'\n']*} =~ ^-(c|o|M.*|arch|code|gencode|-generate-code|-gpu-.*|Ofc|-Ofast-compile|G|dopt|dlto|lto)$ ]] ||
    append command "$option"
done
"${launcher[@]}" "${command[@]}" $architecture -w -ptx -lineinfo -Xcicc -O0 "$source" -o "$object.ptx"
awk -f "$(dirname "$0")/find_host_calls.awk" "$object.ptx" | c++filt --no-params >&2
