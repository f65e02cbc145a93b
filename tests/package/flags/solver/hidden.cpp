int is_hidden() { return 1; }
