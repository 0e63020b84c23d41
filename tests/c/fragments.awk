# Writes the C++ blocks of a Markdown page to fragment1.inc and so on. docs.cpp runs two, so a third is an error.
/^```/ { file = $0 == "```cpp" ? "fragment" (++count) ".inc" : ""; next }
file { print > file }
END { exit count != 2 }
