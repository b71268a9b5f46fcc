package fault_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/fault"
)

// sample is a new file. Every line that holds KEEP must come through each fault as it is.
type sample struct {
	name, source string
	// want holds faults as "function: kind: after", where a dropped statement gives its line instead.
	want []string
	// never holds texts that no faulty line may have.
	never []string
}

var samples = []sample{
	{"fee.go", `package cart

import "log" // KEEP 1 + 1

type row struct {
	N [4]int ` + "`json:\"KEEP\"`" + `
}

var code = regexp.MustCompile("^a+$")

func (c *Cart[T]) Fee(total int, p *int) int {
	log.Printf("KEEP %d", total+1)
	seen := make([]int, 0, 10) // KEEP
	if total > 3 { // KEEP
		log.Print("KEEP")
	}
	if total >= 50 {
		return 0
	}
	c.n += total
	return 5
}

func Load(a, b string) (r row, err error) {
	use(a + b)
	return r, errors.New("KEEP")
}
`, []string{
		"Cart.Fee: emptied body: func (c *Cart[T]) Fee(total int, p *int) int { return 0 }",
		"Cart.Fee: moved boundary: if total > 50 {", "Cart.Fee: negated condition: if !(total >= 50) {",
		"Cart.Fee: wrong result: return 6", "Cart.Fee: swapped operator: c.n -= total",
		"Cart.Fee: dropped statement: c.n += total", `: changed value: var code = regexp.MustCompile("XX")`,
		"Load: emptied body: func Load(a, b string) (r row, err error) { return *new(row), nil }",
	}, []string{"a - b", "p /int"}},
	{"fee.jsx", `import a from "KEEP"
exports.count = items => items.reduce((n, i) => n + (i.qty ?? 1), 0)
const code = /^a+$/i
class Cart {
  fee(total) {
    console.warn("KEEP", total + 1)
    if (total >= 50) return 0
    if (!total)
      throw new Error("KEEP " + 1)
    const label = ` + "`KEEP ${total + 1}`" + `
    const view = <p className="a">it's KEEP > 2</p>
    this.save(label)
    return total > 9 ? 5 : 7
  }
}
`, []string{
		"exports.count: swapped operator: exports.count = items => items.reduce((n, i) => n + (i.qty && 1), 0)",
		": changed value: const code = /XX/i", "Cart.fee: moved boundary: if (total > 50) return 0",
		"Cart.fee: dropped statement: this.save(label)", "Cart.fee: negated condition: return !(total > 9) ? 5 : 7",
	}, nil},
	{"fee.ts", `type KEEP = (a: number) => 1 | 2;
export class Cart<T> {
  @Get("KEEP", 1)
  fee(total: number, KEEP?: Map<string, 3>): number {
    const seen: 5 | 6 = make<Array<KEEP>>();
    return total >= 50 ? 0 : 5;
  }
}
`, []string{"Cart.fee: moved boundary: return total > 50 ? 0 : 5;"}, nil},
	{"fee.py", `from KEEP import b

LIMIT = 50

class Cart:
    @cached("KEEP", 1)
    def fee(self, total: int, *KEEP) -> int:
        """KEEP 1 + 1"""
        logger.info("KEEP %s", total + 1)
        label = f"KEEP {total + 1}"
        assert total > 0, "KEEP"
        while total < 9:
            total += 1  # KEEP
        if total >= LIMIT and label:
            return 0
        self.save(total)
        return 5 if total else 7
`, []string{
		": changed value: LIMIT = 51", "Cart.fee: moved boundary: if total > LIMIT and label:",
		"Cart.fee: swapped operator: if total >= LIMIT or label:", "Cart.fee: dropped statement: self.save(total)",
		"Cart.fee: negated condition: return 5 if not total else 7",
		"Cart.fee: emptied body: def fee(self, total: int, *KEEP) -> int: return 0",
	}, []string{"total <= 9"}},
	{"fee.rs", `impl<'a> Cart<'a> {
    pub fn fee(&self, total: u32, KEEP: &Vec<Vec<u8>>) -> u32 {
        debug!("KEEP {}", total + 1);
        if let Some(KEEP) = self.a {}
        if total >= 50 {
            return 0;
        }
        5
    }
}
#[cfg(test)]
mod tests {
    fn KEEP() -> u32 { 1 + 2 }
}
`, []string{"Cart<'a>.fee: moved boundary: if total > 50 {", "Cart<'a>.fee: wrong result: 6"}, nil},
	{"Cart.java", `import KEEP.*;
class Cart {
  final int limit;
  Cart(int KEEP) { limit = KEEP; }
  @Size(max = 3) // KEEP
  int fee(int total) {
    List<List<String>> KEEP = new ArrayList<>(10);
    if (total >= 50) return 0;
    save(total);
    return 5;
  }
  int fee(String s) { return 1; }
}
`, []string{
		"Cart.fee(int total): moved boundary: if (total > 50) return 0;", "Cart.fee(int total): dropped statement: save(total);",
		"Cart.fee(int total): emptied body: int fee(int total) { return 0 }",
		"Cart.fee(String s): wrong result: int fee(String s) { return 2; }",
	}, nil},
	{"Cart.kt", `class Cart {
    fun fee(total: Int): Int = if (total >= 50) 0 else 5
    fun label(n: Int?): String {
        if (n == null) return KEEP
        logger.info("KEEP ${n + 1}")
        save(n)
        return "some"
    }
}
`, []string{
		"Cart.fee: emptied body: fun fee(total: Int): Int = 0", "Cart.label: dropped statement: save(n)",
		"Cart.fee: moved boundary: fun fee(total: Int): Int = if (total > 50) 0 else 5", `Cart.label: wrong result: return "XX"`,
	}, nil},
	{"Cart.cs", `class Cart {
    Cart() { }
    [Obsolete("KEEP", true)]
    public int Fee(int total) => total >= 50 ? 0 : 5;
    void Load(object s, int? KEEP) {
        if (s is string KEEP) { }
        var t = $"KEEP{s + "x"}";
    }
}
`, []string{
		"Cart.Fee: emptied body: public int Fee(int total) => 0",
		"Cart.Fee: moved boundary: public int Fee(int total) => total > 50 ? 0 : 5;",
	}, nil},
	{"cart.rb", `require "KEEP"
class Cart
  def fee(total)
    return 0 if total >= 50
    logger.info "KEEP #{total + 1}"
    text = <<~EOS.strip
      if KEEP + 1
    EOS
    if @a
      5
    elsif @b
      save total
      7
    end
  end
end
`, []string{
		"Cart.fee: moved boundary: return 0 if total > 50", "Cart.fee: wrong result: 6", "Cart.fee: wrong result: 8",
		"Cart.fee: negated condition: elsif !@b", "Cart.fee: dropped statement: save total",
	}, nil},
	{"cart.php", `<b>KEEP 1 + 1</b><?php
class Cart {
  #[Route("KEEP", 3)]
  public function fee(int $total, $KEEP = 3): int {
    if ($total >= 50) { return 0; }
    $this->n += 2;
    return 5;
  }
}
?> KEEP + 1
`, []string{"Cart.fee: moved boundary: if ($total > 50) { return 0; }", "Cart.fee: dropped statement: $this->n += 2;"}, nil},
	{"fee.c", `#include <KEEP.h>
#define KEEP(x) \
  (KEEP + 1)
static int fee(int total, int *out) {
  row * KEEP = make();
  *out = total;
  if (total >= 50) return 0;
  fprintf(stderr, "KEEP %d", 1);
  return 5;
}
`, []string{"fee: moved boundary: if (total > 50) return 0;", "fee: dropped statement: *out = total;"}, nil},
	{"fee.cpp", `int Cart::fee(const std::vector<int> &KEEP, int total) const {
  auto s = g(R"x(KEEP " + 1)x");
  std::map<int, std::vector<int>> KEEP;
  return total >= 50 ? 0 : 5;
}
`, []string{"Cart::fee: moved boundary: return total > 50 ? 0 : 5;"}, nil},
}

func describe(f fault.Fault) string {
	if f.Kind == fault.DroppedStatement {
		return fmt.Sprintf("%s: %s: %s", f.Function, f.Kind, f.Before)
	}
	return fmt.Sprintf("%s: %s: %s", f.Function, f.Kind, f.After)
}

func faultsIn(t *testing.T, name, before, after string) []fault.Fault {
	t.Helper()
	faults, err := fault.In(name, []byte(before), []byte(after))
	if err != nil {
		t.Fatal(err)
	}
	return faults
}

func TestFaultsInEachLanguage(t *testing.T) {
	encodings := map[string]func(string) string{
		"plain": func(s string) string { return s },
		"windows": func(s string) string {
			return "\ufeff" + strings.NewReplacer("\n", "\r\n", `"KEEP`, `"KEEPé世`).Replace(s)
		},
	}
	for _, s := range samples {
		for encoding, encode := range encodings {
			t.Run(s.name+"/"+encoding, func(t *testing.T) {
				source := encode(s.source)
				var got []string
				for _, f := range faultsIn(t, s.name, "", source) {
					got = append(got, describe(f))
					checkKept(t, source, f)
				}
				all := strings.Join(got, "\n")
				for _, want := range s.want {
					if !slices.Contains(got, want) {
						t.Errorf("no %q among:\n%s", want, all)
					}
				}
				for _, never := range s.never {
					if strings.Contains(all, never) {
						t.Errorf("%q among:\n%s", never, all)
					}
				}
				checkProperties(t, s.name, nil, []byte(source))
			})
		}
	}
}

func checkKept(t *testing.T, source string, f fault.Fault) {
	t.Helper()
	faulty := string(f.Apply([]byte(source)))
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		if strings.Contains(line, "KEEP") && !strings.Contains(faulty, strings.TrimSpace(line)) {
			t.Errorf("%s changes %q", describe(f), line)
		}
	}
}

func TestOldCode(t *testing.T) {
	const head = "package a\n\nimport \"strings\"\n\n"
	for _, c := range []struct{ title, name, before, after, want string }{
		{"a fix", "a.js", "function f(a) { return a }", "function f(a) { return a ?? 1 }", "function f(a) { return a }"},
		{"a deleted line", "a.py", "def f(a):\n    a.x()\n    a.y()\n", "def f(a):\n    a.y()\n", "def f(a):\n    a.x()\n    a.y()\n"},
		{"a constant", "a.rb", "A = /a/\n", "A = /ab/\n", "A = /a/\n"},
		{"a macro", "a.c", "#define A 1\n", "#define A 2\n", "#define A 1\n"},
		{"a message", "a.js", "function f() { throw Error('a') }", "function f() { throw Error('b') }", "function f() { throw Error('a') }"},
		{
			"an import stays in use", "a.go", "package a\n\nfunc f(s string) string { return s }\n",
			head + "func f(s string) string { return strings.ToLower(s) }\n",
			head + "func f(s string) string { { return s }; { return strings.ToLower(s) } }\n",
		},
		{"a lost import", "a.go", head + "func f(s string) string { return strings.ToLower(s) }\n", "package a\n\nfunc f(s string) string { return s }\n", ""},
		{"a lost helper", "a.js", "function g() {}\nfunction f() { return g() }", "function f() { return 1 }", ""},
		{"another signature", "a.js", "function f(a) { return a }", "function f(a, b) { return a + b }", ""},
		{"a new function", "a.js", "const a = 1\n", "const a = 1\nfunction f() { return 1 }", ""},
		{"logging alone", "a.js", "function f() { return 1 }", "function f() { log.info(2); return 1 }", ""},
	} {
		got := ""
		for _, f := range faultsIn(t, c.name, c.before, c.after) {
			if f.Kind == fault.OldCode {
				got = string(f.Apply([]byte(c.after)))
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.title, got, c.want)
		}
	}
}

func TestOnlyChangedCodeGetsFaults(t *testing.T) {
	const before = "function f(a) {\n  a.x(1)\n  return 2\n}\nfunction g() { return 3 }\n"
	after := strings.NewReplacer("return 2", "return 4", "{ return 3 }", "{\n  return 3; // three\n}").Replace(before)
	for _, f := range faultsIn(t, "a.js", before, after) {
		if f.Function != "f" || f.Line != 3 && f.Kind != fault.EmptiedBody {
			t.Errorf("line %d: %s", f.Line, describe(f))
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, source string
		want         error
	}{
		{"a.txt", "1", fault.ErrLanguage},
		{"a.d.ts", "", fault.ErrLanguage},
		{"a.pb.go", "package a", fault.ErrGenerated},
		{"a.go", "// Code generated by x. DO NOT EDIT.\npackage a", fault.ErrGenerated},
		{"a.js", strings.Repeat("a=1;", 1000), fault.ErrGenerated},
		{"a.js", strings.Repeat("\n", fault.MaxSize+1), fault.ErrTooLarge},
		{"a.js", "function f( {", fault.ErrUnreadable},
	} {
		if _, err := fault.In(c.name, nil, []byte(c.source)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func BenchmarkIn(b *testing.B) {
	for _, s := range samples {
		for _, lines := range []int{2000, 20000} {
			source := []byte(strings.Repeat(s.source, lines/strings.Count(s.source, "\n")))
			b.Run(fmt.Sprint(s.name, "/", lines), func(b *testing.B) {
				for b.Loop() {
					if _, err := fault.In(s.name, nil, source); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
