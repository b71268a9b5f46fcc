package fault

import (
	"slices"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Chroma's lexers are made for colouring, and some take a rare kind of string for code.
// So each gets a few rules ahead of its own.
// A rule for plain words also spares it the slow patterns that tell one kind of name from another.

const (
	// markup is text that is no code but stands for a value, such as a JSX tag.
	markup = chroma.Generic
	// aside is text that matters but has no place among the tokens, such as a preprocessor line.
	aside = chroma.CommentPreproc
)

func rule(pattern string, emit chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: emit}
}

func move(pattern string, emit chroma.Emitter, to chroma.Mutator) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: emit, Mutator: to}
}

// plainCode takes a run of words and of marks that start no string or comment.
const plainCode = `(?:(?>\w+)(?!["'])|[ \t\n(){}\[\];,.=+*<>!&|?:%-])+`

func corrected(name string, corrections func() chroma.Rules) func() chroma.Lexer {
	return sync.OnceValue(func() chroma.Lexer {
		base, ok := lexers.Get(name).(*chroma.RegexLexer)
		if !ok {
			return lexers.Get(name)
		}
		return chroma.MustNewLexer(base.Config(), func() chroma.Rules {
			rules := base.MustRules().Clone()
			for state, first := range corrections() {
				rules[state] = slices.Concat(first, rules[state])
			}
			return rules
		}).SetRegistry(lexers.GlobalLexerRegistry)
	})
}

// scriptLexer serves TypeScript too, because chroma's own lexer for it takes much code for types.
func scriptLexer(withMarkup bool) func() chroma.Lexer {
	return corrected("javascript", func() chroma.Rules {
		root := []chroma.Rule{rule(`\+\+|--|!(?<=[\w)\]]!)(?!=)|#(?!!)|@|\.[a-zA-Z_]\w*`, chroma.Operator)}
		if !withMarkup {
			return chroma.Rules{"root": root}
		}
		const tag = `<(?<=(?:[(,=?:&|>{\[]|\breturn|\*/|^)\s*<)(?=>|[A-Za-z](?>[\w.:-]*)(?!,| extends |>\(\w*[:)]))`
		code := move(`\{`, chroma.Punctuation, chroma.Push("inMarkup"))
		return chroma.Rules{
			"root": append(root, move(tag, markup, chroma.Push("tag"))),
			"tag": {
				move(`/>`, markup, chroma.Pop(1)), move(`>`, markup, chroma.Push("#pop", "children")), code,
				rule(`//[^\n]*|/\*[\s\S]*?\*/|"[^"]*"|'[^']*'|<[^<>]*>|[^/<>{"']+`, markup),
			},
			"children": {
				move(`</[^>]*>`, markup, chroma.Pop(1)), move(`<`, markup, chroma.Push("tag")), code,
				rule(`[^<{]+`, markup),
			},
			"inMarkup": {move(`\}`, chroma.Punctuation, chroma.Pop(1)), code, chroma.Include("root")},
		}
	})
}

var (
	pythonLexer = corrected("python", func() chroma.Rules {
		return chroma.Rules{"root": {rule(plainCode, chroma.Name)}}
	})
	rustLexer = corrected("rust", func() chroma.Rules {
		first := []chroma.Rule{
			rule(`[bc]?r(#*)"[\s\S]*?"\1|[bc]?"(?>\\[\s\S]|[^"\\]+)*"`, chroma.String),
			rule(`//[^\n]*`, chroma.Comment), rule(`/\*[*!](?!/)[\s\S]*?\*/`, chroma.Comment),
			rule(`(?:(?>\w+)(?!["'#])|[ \t\n(){}\[\];,.=+*<>!&|?:%$@-])+|#`, chroma.Name),
		}
		return chroma.Rules{"root": first, "base": first}
	})
	javaLexer = corrected("java", func() chroma.Rules {
		return chroma.Rules{"root": {rule(plainCode, chroma.Name)}}
	})
	kotlinLexer = corrected("kotlin", func() chroma.Rules {
		return chroma.Rules{"root": {
			rule(`"""[\s\S]*?"{3,}|"(?>\\.|\$\{(?>[^{}]+|\{(?<d>)|\}(?<-d>))*(?(d)(?!))\}|[^"\\\n])*"`, chroma.String),
			rule(`/\*(?>/\*(?<d>)|\*/(?<-d>)|(?!\*/)[\s\S])*\*/`, chroma.Comment), rule(plainCode, chroma.Name),
		}}
	})
	cSharpLexer = corrected("c#", func() chroma.Rules {
		const hole = `\{\{|\{(?>"(?>\\.|[^"\\\n])*"|[^{}"]|\{[^{}]*\})*\}`
		return chroma.Rules{"root": {
			rule(`\$*("{3,})[\s\S]*?\1`, chroma.String),
			rule(`(?:\$@|@\$)"(?>""|`+hole+`|[^"])*"|\$"(?>\\.|`+hole+`|[^"\\\n])*"`, chroma.String),
			rule(`'(?>\\.|[^'\\\n])+'`, chroma.String), rule(`#[^\n]*`, aside), rule(plainCode, chroma.Name),
		}}
	})
	cLexer = corrected("c++", func() chroma.Rules {
		first := []chroma.Rule{
			rule(`(?:u8|[LuU])?R"([^\s()\\]{0,16})\([\s\S]*?\)\1"`, chroma.String),
			rule(`(?:u8|[LuU])?(?:"(?>\\[\s\S]|[^"\\\n])*"|'(?>\\.|[^'\\\n])+')`, chroma.String),
			rule(`#(?>\\\n|/\*[\s\S]*?\*/|"(?>\\.|[^"\\\n])*"|[^\n])*`, aside),
			rule(`\d[\w']*|`+plainCode+`|\w+|[~^]|/(?![/*])`, chroma.Name),
		}
		return chroma.Rules{"root": first}
	})
	rubyLexer = corrected("ruby", func() chroma.Rules {
		return chroma.Rules{"root": {
			rule(`(<<(?:[~-]|(?=["'A-Z]))(["']?)(\w+)\2)([^\n]*\n)([\s\S]*?^[ \t]*\3[ \t]*$)`,
				chroma.EmitterFunc(heredoc)),
			rule(`^__END__[\s\S]*`, aside),
		}}
	})
	phpLexer = corrected("php", func() chroma.Rules {
		return chroma.Rules{"root": {
			rule(`(?:\A|\?>)[\s\S]*?(?:<\?php|<\?=|\z)`, aside),
			rule(`<<<[ \t]*(["']?)(\w+)\1[\s\S]*?^[ \t]*\2\b`, chroma.String), rule(`\?(?!>)`, chroma.Operator),
			rule(`[~!%^&*+=|:.<>@-]`, chroma.Operator),
		}}
	})
)

// heredoc emits the opening of a Ruby heredoc as a value, then the rest of its line as code, then its text.
func heredoc(groups []string, state *chroma.LexerState) chroma.Iterator {
	return chroma.Concaterator(
		chroma.Literator(chroma.Token{Type: markup, Value: groups[1]}),
		chroma.UsingSelf("root").Emit([]string{groups[4]}, state),
		chroma.Literator(chroma.Token{Type: aside, Value: groups[5]}),
	)
}
