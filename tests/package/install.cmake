# Makes two installs that are not where they were made: one moved, and one unpacked from CPack's archive.
# The fetched copy goes too, as it would stay at the commit that it was made from.
file(REMOVE_RECURSE "${WORK}/installed" "${WORK}/moved" "${WORK}/packed" "${WORK}/unpacked" "${WORK}/fetched")
execute_process(COMMAND ${CMAKE_COMMAND} --install "${BUILD}" --config "${CONFIG}" --prefix "${WORK}/installed"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${WORK}/installed" "${WORK}/moved")

execute_process(COMMAND ${CMAKE_CPACK_COMMAND} --config "${BUILD}/CPackConfig.cmake" -C "${CONFIG}" -B "${WORK}/packed"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(GLOB archive "${WORK}/packed/*.tar.gz")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${WORK}/packed/contents")
file(GLOB top "${WORK}/packed/contents/*")
file(RENAME "${top}" "${WORK}/unpacked")
