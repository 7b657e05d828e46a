const int FROM_EXTRA = 6;
