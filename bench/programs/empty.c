// All that this costs is starting and ending.
int main(void) { return 0; }
