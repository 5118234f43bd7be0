"""Reading a compile database, and running its compilers so that they write nothing."""
