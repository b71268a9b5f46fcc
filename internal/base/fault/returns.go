package fault

func (f *file) opensBlock(i int) bool {
	if _, ok := f.scopeNames[i]; ok || i == 0 || f.at(i).within == nil && !f.isScript() || f.layout == byIndentation {
		return false
	}
	switch last := f.keyword(i - 1); {
	case f.language == ruby:
		return f.endsOperand(i - 1)
	case f.language == kotlin:
		return true
	case last == ")" && controls[f.keyword(f.previous(i)-1)], last == "=>" && f.language == rust:
		return true
	case last == "{":
		return f.at(i-1).block && f.startsStatement(i)
	case last == ":":
		return f.at(f.at(i).parent).block && f.text(f.statementStart(i)) == "case"
	case blockLeaders[last], last == "|" && f.language == rust, last == "->":
		return true
	case f.language == golang:
		// Data in braces ends with a comma, or on its own line.
		end := f.at(i).pair
		return f.text(end-1) == ";" || blockHeads[f.text(f.statementStart(i))] && f.text(end+1) == ";"
	}
	return f.bareConditions && blockHeads[f.text(f.statementStart(i))]
}

var statementModifiers = setOf("if unless while until rescue")

// statementEnd returns the token after the simple statement that starts at i.
func (f *file) statementEnd(i int) int {
	return f.find(i+1, func(j int) bool {
		text := f.keyword(j)
		return text == ";" || f.language == ruby && statementModifiers[text] && f.endsOperand(j-1) ||
			f.language == ruby && j == i+1 && statementModifiers[text] ||
			f.language == rust && text == ","
	})
}

func (f *file) findReturns() {
	for i, t := range f.tokens {
		switch keyword := f.keyword(i); {
		case t.within == nil:
		case keyword == "yield":
			t.within.yields = true
		case keyword == "return" && f.text(i+1) != "@" && f.text(i+1) != ":" && f.statementEnd(i) > i+1:
			t.within.returns = append(t.within.returns, span{i + 1, f.statementEnd(i)})
		}
	}
	for _, fn := range f.functions {
		if fn.expression {
			fn.returns = append(fn.returns, fn.body)
		} else if f.tails {
			f.findTails(fn, fn.body)
		}
	}
}

var notResults = setOf("return for while until loop let raise match case begin unsafe")

// findTails adds the last expression of a block to a function's results, or those of its branches.
func (f *file) findTails(fn *function, block span) {
	for f.language == ruby && block.size() > 0 && f.text(block.to-1) == ";" {
		block.to--
	}
	if block.size() <= 0 || f.text(block.to-1) == ";" {
		return
	}
	start := f.statementStart(f.previous(block.to))
	switch first := f.text(start); {
	case first == "if" || first == "unless" || first == "case":
		for i := start; i < block.to; i = f.next(i) {
			if f.text(i) == "{" {
				f.findTails(fn, f.inside(i))
			}
		}
	case !notResults[first] && !branches[first] && f.statementEnd(start-1) >= block.to:
		fn.returns = append(fn.returns, span{start, block.to})
	}
}

var branches = setOf("else elsif when in rescue")
