int count_from_c(void) { return 100; }
