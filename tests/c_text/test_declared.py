"""The names that a file declares."""

import pytest
from hypothesis import given, settings, strategies

from incmap_tui.c_text.declared import ClassName, declared_in
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.tokens import stretches_of
from projects import require

_PIECES = [
    *[
        "a",
        "b",
        "API",
        "int",
        "struct",
        "class",
        "enum",
        "namespace",
        "using",
        "typedef",
        "template",
        "operator",
        "requires",
    ],
    *["concept", "(", ")", "[", "]", "{", "}", "<", ">", ",", ";", ":", "::", "=", "*", "~", "->"],
    *("\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define\n", '""'),
]


def test_the_names_that_a_file_declares():
    text = """
        #define M(x) x
        extern "C" { typedef struct tag { int (*call)(int); } alias, *handle; }
        namespace n::o {
        class API Plain final : public Base<int> {
          public: void method() { int local; } int field_;
        };
        template <class T = int> struct Box {};
        template <> struct Other<int> {};
        enum Colour { RED = 1, GREEN };
        enum class Scoped { Hidden };
        struct Later;
        API(int) function(struct Later *later) __attribute__((pure));
        inline void Plain::outside() {}
        using Short = Box<int>;
        #if A
        void twice(int) {
        #else
        void twice() {
        #endif
        }
        const char *text = "int quoted;"; // int comment;
        #if 0
        int dead;
        #endif
        }"""
    declared = declared_in(stretches_of(text))
    names = "M tag alias handle Plain Box Colour RED GREEN Scoped function Short twice text"
    assert (declared.names, declared.forward) == (set(names.split()), {"Later"})
    assert declared.members == {"call", "method", "field_"}
    assert [found for found in declared.classes.values() if found] == [
        ClassName("struct", "tag", ()),
        ClassName("class", "Plain", ("n", "o")),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('[[nodiscard]] int f(); [[deprecated("x")]] [[a::b]] T g(int);', "f g"),
        ("struct [[nodiscard]] alignas(8) S {}; enum [[flags]] E { A [[old]] = 1 };", "S E A"),
        ("using U [[deprecated]] = int; int v [[maybe_unused]] = 1;", "U v"),
        ("template <class T> requires C<T> && (N > 1) void f(T); int g();", "f g"),
        ("template <class T> requires requires (T t) { t.x; } struct S {}; int g();", "S g"),
        ("template <class T> void f(T) requires C<T> {} int g();", "f g"),
        ("template <class T> concept C = requires (T t) { t.x; }; int g();", "C g"),
        ("template <int N, enable_if_t<N < 3, int> = 0> T f(); int g();", "f g"),
        ("template <class T, T V = T{}> struct S {}; int g();", "S g"),
        ("typedef int (C::*method)(int); typedef int C::*field;", "method field"),
        ("typedef void (APIENTRY *call)(int); typedef int (plain)(int);", "call plain"),
        (
            "int (&row)[3]; void (*handler(int))(int); API int (lua_top) (State *L);",
            "row handler lua_top",
        ),
        ("int CRC32(const char *data) NOEXCEPT; API Status RUN();", "CRC32 RUN"),
        ("int a = 1 < 2, b; int c[] = {1, 2}, d{3}, *e; int f(), g();", "a b c d e f g"),
        ("int x ALIGNED(8); API Thing NAME; extern int y UNUSED;", "x NAME y"),
        ("int old OF((int a)); EXPORT(1, void, listed, (int a));", "old listed"),
        ("DECLARE_ALL(X, char) T *AB_make(void); DEPRECATED(1) int f() NONNULL(1);", "AB_make f"),
        ("auto f() -> Result<A, B>; decltype(a) v; namespace fs = std::filesystem;", "f v fs"),
        (
            "class Name FINAL {}; struct PACKED(2) Tight {}; struct tm *now() { return 0; }",
            "Name Tight now",
        ),
        (
            'bool operator<(A, B); bool operator==(A, B) { } T operator""_km(long); int g();',
            "_km g",
        ),
        ("A::A() : b{1}, c(2) {} int A::count = 0; TEST(A, B) {} run(1); int g();", "g"),
        ("struct outer { enum { ON } state; struct inner { int a; } i; };", "outer ON inner"),
        ("namespace n { struct Outer { enum { ON } state; }; }", "Outer"),
        ("using std::a, std::b; int spl\\\nit;", "a b split"),
    ],
)
def test_each_form_of_declaration_is_read(text, names):
    assert declared_in(stretches_of(text)).names == set(names.split())


def test_a_class_in_an_inline_namespace_is_not_declared_elsewhere():
    text = "namespace n { inline namespace v1 { class Versioned {}; } class Plain {}; }"
    assert declared_in(stretches_of(text)).classes == {
        "Versioned": None,
        "Plain": ClassName("class", "Plain", ("n",)),
    }


@given(strategies.lists(strategies.sampled_from(_PIECES), max_size=14))
@settings(max_examples=1500)
def test_broken_code_gives_only_names_that_it_has(pieces):
    text = " ".join(pieces)
    assert declared_in(stretches_of(text)).names <= {*pieces, "A"}


@pytest.mark.parametrize(("language", "standard"), [("c", "gnu17"), ("c++", "gnu++20")])
def test_libclang_finds_few_more_names_in_the_system_headers(language, standard):
    require("clang")
    pytest.importorskip("clang.cindex", reason="libclang is not installed")
    from benchmarks.declarations import compare

    headers = [name for name in STANDARD_HEADERS if language != "c" or name.endswith(".h")]
    found = compare(headers, language, standard)
    assert found.names > 2000
    assert len(found.missed) < 0.005 * found.names, found.missed
    assert len(found.invented) < 0.002 * found.names, found.invented
