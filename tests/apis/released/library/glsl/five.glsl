const int FROM_LIBRARY = 5;
