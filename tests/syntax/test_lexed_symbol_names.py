"""What each lexed language declares, and under which names."""

import pytest

from robo_memory.syntax.lexed.symbols import Symbols
from robo_memory.syntax.unreadable import Unreadable

NAMES = [
    (
        "java",
        "class A extends B { A where(int a) throws C {} int permits; }",
        "A A.where A.permits",
    ),
    ("typescript", "export const set: Set<A> = new Set(), get = 1", "set get"),
    ("go", "func _() {}", "_"),
    ("c", "template <class T> requires C<T> && (D<T>) void f() requires (E) {}", "f"),
    ("go", 'package p\nimport "a"\nfunc F[T any](x T) struct{} { return x }', "F"),
    ("go", "func (s *Set[K, V]) Add() {}\nfunc (Set) Len() int", "Set.Add Set.Len"),
    ("go", "const (\n_ = iota\nA\nB, C = 1, 2\n)\nvar x, y []int\nvar _ I = z", "A B C x y"),
    ("go", "type (\nA struct{ b int }\nI interface {\nio.Reader\nM()\n}\n)", "A I I.M"),
    ("rust", '#![a]\nuse b::{c};\npub(crate) const unsafe extern "C" fn r#try() {}', "try"),
    ("rust", "fn a() -> impl Iterator<Item = u8> {} fn b<const N: u8>() {}", "a b"),
    ("rust", "impl<T> a::Tr<T> for &mut b::S<T> where T: for<'a> F { fn f() {} }", "S.f"),
    ("rust", "trait T: U { const N: u8; type A; fn f(); }", "T T.N T.A T.f"),
    ("rust", "struct S(u8); enum E { #[a] A { x: u8 }, B = 1 }", "S E E.A E.B"),
    (
        "rust",
        "fn f() {} mod tests { fn f() {} static mut X: S = S {}; }",
        "f tests tests.f tests.X",
    ),
    ("rust", "macro_rules! m { () => { fn x() {} } } m! { fn f() {} } extern { fn g(); }", "m f g"),
    (
        "java",
        "package a; import b.C; @D(e = 1) class A { A() {} <T> T[] f() throws X, Y {} }",
        "A A.A A.f",
    ),
    (
        "java",
        "class A { class B { Map<K, V> m = new H<K, V, W>() {}, n; void f() {} } }",
        "A A.B A.B.m A.B.n A.B.f",
    ),
    ("java", "enum E { A(1) { void x() {} }, @D B,; void f() {} }", "E E.A E.B E.f"),
    ("java", "record R(int a) { R {} void record(int operator) {} }", "R R.R R.record"),
    ("java", "@interface A { int[] v() default {1}; int operator = f(); }", "A A.v A.operator"),
    (
        "typescript",
        "export default async function* () {}\nexport const enum E { A }",
        "default E E.A",
    ),
    ("typescript", "const f = <T,>(x: T): T => x\nconst type = {}\nlet g", "f type g"),
    ("typescript", "const m = n as Record<string, string[]>, o = 1", "m o"),
    (
        "typescript",
        "function f(): { a: 1 } { }\ntype T = { b: 2 }\ninterface I { m(): void }",
        "f T I I.m",
    ),
    (
        "typescript",
        "@A()\nabstract class C<T = {}> extends D {\n@B.c()\nget x() {}\nset x(v) {}\n}",
        "C C.x",
    ),
    (
        "typescript",
        "class C {\nstatic #a = 1\nb = () => {}\nget() {}\n*[S.it]() {}\nconstructor() {}\n}",
        "C C.#a C.b C.get C.[S.it] C.constructor",
    ),
    (
        "typescript",
        "namespace A.B { export function f() {} }\ndeclare global { var g: 1 }",
        "A.B A.B.f g",
    ),
    ("tsx", "const A = () => <p>it's {b}</p>\nfunction C() { return <A /> }", "A C"),
    ("javascript", "const { a, b: c, d = e } = f, g = 1\nconst [h, ...i] = j", "a c d h i"),
    ("javascript", "const api = { a, get() {}, 'put': () => {}, ...b }", "api api.get api.put"),
    ("javascript", "exports.f = () => {}\nA.prototype.g = function () {}\nexports.h = h", "f A.g"),
    ("javascript", "module.exports = class { f() {} }", "default default.f"),
    ("javascript", "(function (root, make) {})(this, function () { function f() {} })", "f"),
    (
        "c",
        "#define A 1\n#define F(x) x\nstatic struct s *f(void) {}\nint (*p)(int), q[2];",
        "A F f p",
    ),
    ("c", "typedef struct { int a; } t, *pt;\nenum e { A, B };\nstruct fwd;", "t pt t.a e A B"),
    ("c", "API(int) f() {}\ndefine_thing(x)\nint (g)(void) {}\nint CRC(int x) {}", "f g CRC"),
    ("c", 'namespace a::b { extern "C" { void f() {} } namespace { int g; } }', "f g"),
    (
        "c",
        "template <class T = int> A<T>::A() : a{1}, b(2) {} A<T>::~A() {} int A::B::c() {}",
        "A.A A.~A A.B.c",
    ),
    (
        "c",
        "class API DB final : public B { Q_OBJECT public: DB();"
        " int n GUARDED_BY(m); friend class F; };",
        "DB DB.DB DB.n",
    ),
    (
        "c",
        "struct S { bool operator<(S) {} bool operator>(S) {}"
        " S& operator=(S) = delete; int operator()(); operator bool(); };",
        "S S.operator< S.operator> S.operator= S.operator() S.operator_bool",
    ),
    ("c", "enum class E : int { A }; using U = int; TEST(Suite, Case) {}", "E E.A U Suite.Case"),
    ("c", "#if A\nint f(int a) {\n#else\nint f() {\n#endif\n}\nint g() {}", "f g"),
    (
        "csharp",
        "using A; namespace B; [C] class D<T> : E where T : class { D() : base() {} ~D() {} }",
        "D D.D D.~D",
    ),
    (
        "csharp",
        "namespace N { struct S { int P { get; } = 1; int Q => 2; int this[int i] => i; } }",
        "S S.P S.Q S.this",
    ),
    (
        "csharp",
        "class C { public (int, int) F<T>() where T : class {} void I.G() {} }",
        "C C.F C.G",
    ),
    ("csharp", 'Console.Write("a"); record struct R(int A); enum E { [B] C }', "R E E.C"),
]


@pytest.mark.parametrize(("language", "text", "names"), NAMES)
def test_names(language, text, names):
    found = [name.replace(" ", "_") for name in Symbols(text, language).names()]
    assert sorted(found) == sorted(names.split())


def test_spans_give_the_definitions_and_then_their_constants():
    text = (
        "class A {\n  static int N = 1;\n  @B\n  void f() {\n  }\n  int f(int a) { return N; }\n}"
    )
    assert Symbols(text, "java").part("A.f").spans == ((3, 5), (6, 6), (2, 2))
    assert Symbols(text, "java").part("A").spans == ((1, 7),)
    assert Symbols(text, "java").part("f") is None


def test_brackets_that_cannot_be_paired_are_not_guessed_at():
    with pytest.raises(Unreadable):
        Symbols("int f() {\n#if A\n}\n#endif\n#if !A\n}\n#endif\n", "c")


def test_an_escaped_backslash_is_no_unicode_escape_in_java():
    assert Symbols(r'class A { String s = "\\u0022"; }', "java").names() == ["A", "A.s"]
    with pytest.raises(Unreadable):
        Symbols(r'class A { String s = "\\\u0022"; }', "java")
