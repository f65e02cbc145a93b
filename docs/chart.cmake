# Draws speed.svg from the table of kernels in performance.md.
# Usage: cmake [-DOUTPUT=<file>] -P docs/chart.cmake
cmake_minimum_required(VERSION 3.25)
if(NOT OUTPUT)
  set(OUTPUT "${CMAKE_CURRENT_LIST_DIR}/speed.svg")
endif()

set(cell " ([0-9]+\\.[0-9][0-9])? ?\\|")
file(READ "${CMAKE_CURRENT_LIST_DIR}/performance.md" page)
string(REGEX MATCH "\\| launch .*\\| \\*\\*geometric" table "${page}")
string(REGEX MATCHALL "\\| [^|\n]+ \\|${cell}${cell}${cell}${cell}" rows "${table}")

set(lefts 170 170 500 500)
set(colours "#2a6fb0" "#b8b8b8" "#2a6fb0" "#b8b8b8")
set(longest 280) # A bar that would pass this is cut, and gets its figure.
set(y 52)
set(bars "")
foreach(row IN LISTS rows)
  string(REGEX MATCH "\\| ([^|]+) \\|${cell}${cell}${cell}${cell}" row "${row}")
  set(speeds "${CMAKE_MATCH_2};${CMAKE_MATCH_3};${CMAKE_MATCH_4};${CMAKE_MATCH_5}")
  string(REPLACE "`" "" name "${CMAKE_MATCH_1}")
  string(APPEND bars "<g transform=\"translate(0 ${y})\"><text x=\"162\" y=\"13\" text-anchor=\"end\">${name}</text>")
  set(top 0)
  foreach(speed left colour IN ZIP_LISTS speeds lefts colours)
    if(speed)
      string(REGEX REPLACE "^0\\.0?|\\." "" hundredths "${speed}")
      math(EXPR length "${hundredths} * 3 / 2")
      if(length GREATER longest)
        set(length ${longest})
        math(EXPR x "${left} + ${longest} + 4")
        math(EXPR baseline "${top} + 8")
        string(APPEND bars "<text x=\"${x}\" y=\"${baseline}\" font-size=\"9\">${speed}</text>")
      endif()
      string(APPEND bars "<rect x=\"${left}\" y=\"${top}\" width=\"${length}\" height=\"9\" fill=\"${colour}\"/>")
    endif()
    math(EXPR top "9 - ${top}")
  endforeach()
  string(APPEND bars "</g>\n")
  math(EXPR y "${y} + 24")
endforeach()

math(EXPR height "${y} + 24")
file(WRITE "${OUTPUT}" "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 820 ${height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">
<title>The speed of Heddle and of Kokkos 5.0.2, relative to hand-written code</title>
<rect width=\"820\" height=\"${height}\" fill=\"#fff\"/>
<rect x=\"170\" y=\"9\" width=\"20\" height=\"9\" fill=\"#2a6fb0\"/><text x=\"196\" y=\"18\">Heddle</text>
<rect x=\"260\" y=\"9\" width=\"20\" height=\"9\" fill=\"#b8b8b8\"/><text x=\"286\" y=\"18\">Kokkos 5.0.2</text><text x=\"400\" y=\"18\">Longer is faster.</text>
<g font-weight=\"bold\"><text x=\"170\" y=\"42\">NVIDIA H200</text><text x=\"500\" y=\"42\">16 Xeon cores</text></g>
${bars}<path d=\"M320 48V${y}M650 48V${y}\" stroke=\"#c0392b\" stroke-dasharray=\"4 3\"/>
<g transform=\"translate(0 ${y})\" text-anchor=\"middle\"><text x=\"320\" y=\"14\">hand-written CUDA</text><text x=\"650\" y=\"14\">hand-written OpenMP</text></g>
</svg>
")
