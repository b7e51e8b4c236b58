lockbench_file_as_c_string(${CMAKE_CURRENT_LIST_DIR}/results.csv published_results)
file(CONFIGURE OUTPUT generated/published_data.inc @ONLY CONTENT
  "static const char results_csv[] = @published_results@;
")
