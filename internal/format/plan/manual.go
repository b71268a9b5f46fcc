package plan

import "strings"

const byHand = `(?:tests?|testing|verification|validation|checks?|qa|review|smoke|acceptance|sign-?off|approval|` +
	`inspection|walkthrough|confirmation)`

var (
	personsTask = pattern(`^(?:final |optional:? )?(?:` +
		`(?:(?:run|perform|do|conduct|execute|complete) (?:an? |the )?(?:final |full )?)?(?:manual|human)` +
		`(?: [\w-]+)? ` + byHand + `\b|` +
		`manually (?:test|verify|check|confirm|validate|review|inspect|smoke|try|exercise)|` +
		`(?:test|verify|check|confirm|validate|smoke[ -]test)\b.{0,60}\b(?:manually|by hand)` +
		`(?:$|[.:,]| (?:in|on|with|that|using)\b)|` +
		`ask (?:the )?user (?:to (?:review|confirm|approve|verify|test|check)|whether|if|which|` +
		`for (?:approval|feedback|sign))|` +
		`(?:get|obtain|await|wait for) (?:the )?(?:user|human|stakeholder)\S* (?:approval|sign-?off|confirmation)|` +
		`checkpoint\s*(?:\d+\s*)?(?:$|[:—–-]\s|:human|:decision)|(?:manual|human)\s*:)|[(\[](?:manual|human)(?: ` +
		byHand + `)?[)\]]$|^[(\[](?:manual|human)[)\]]`)
	writesSomething = pattern(`^(?:add|create|write|implement|document|update|fix|build)\b`)
	namesFeature    = pattern(`^(?:manual|human) (?:[\w-]+ )?` + byHand +
		` (?:mode|queue|page|form|screen|endpoint|api|flow|workflow|guide|docs?|documentation|ui|button|feature)\b`)
)

// forPerson reports whether a title asks for a person. A task that builds something called
// "manual" does not.
func forPerson(title string) bool {
	title = strings.TrimSpace(withoutSpans(title))
	return personsTask().MatchString(title) && !namesFeature().MatchString(title)
}
