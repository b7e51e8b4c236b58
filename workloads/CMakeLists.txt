add_library(lockbench_workloads STATIC
  table.c
  short.c
  pgss/check.c
  pgss/hash_table.c
  pgss/pgss.c
  pgss/popularity.c
  pgss/record.c
  pgss/sample.c
  pgss/view.c
  queue/channel.c
  queue/check.c
  queue/hop.c
  queue/queue.c)
target_link_libraries(lockbench_workloads PUBLIC lockbench_primitives m)
