"""The one reader of C and C++ text. It runs no compiler and knows nothing of builds."""
