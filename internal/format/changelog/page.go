package changelog

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Page is the changelog, open for edits.
type Page struct {
	doc   *document.Document
	lines []document.Line
}

// Open reads the changelog, or starts one.
func Open(source document.Source) (*Page, error) {
	doc, err := document.Read(source, FileIn(source))
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = document.Decode(FileIn(source), []byte("# Changelog\n"))
	}
	if err != nil {
		return nil, err
	}
	return &Page{doc, document.LinesWithUnderlines(doc.Plain())}, nil
}

// Name returns the file's name.
func (p *Page) Name() string { return p.doc.Name }

// below returns the line after a heading and its underline.
func (p *Page) below(heading int) int {
	if p.lines[heading].Underlined {
		return heading + 2
	}
	return heading + 1
}

// Bytes returns the file with its edits, in the encoding that it was saved in.
func (p *Page) Bytes() ([]byte, error) { return p.doc.Rewrite(p.text(0, len(p.lines))) }

// Edited reports whether anything was added or moved.
func (p *Page) Edited() bool { return p.text(0, len(p.lines)) != p.doc.Plain() }

func (p *Page) text(from, to int) string { return document.Written(p.lines[from:to]) }

func (p *Page) splice(from, to int, text string) {
	p.lines = document.LinesWithUnderlines(p.text(0, from) + text + p.text(to, len(p.lines)))
}

// insert puts a block before a line, with blank lines around it.
func (p *Page) insert(at int, block string) {
	if at > 0 && !p.lines[at-1].Blank() {
		block = "\n" + block
	}
	if at < len(p.lines) && !p.lines[at].Blank() {
		block += "\n"
	}
	p.splice(at, at, block)
}

// part is a version's heading with all that is under it.
type part struct {
	version    Version
	start, end int
	level      int
}

var (
	numbered = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w.])v?(\d+\.\d+\.\d+)(-\w)?`)
	})
	dated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d\d-\d\d`) })
	marks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<!--[^<>]*?\b([0-9a-f]{7,64})\b[^<>]*-->`)
	})
)

// foot returns where the link definitions at the end start.
func (p *Page) foot() int {
	at := len(p.lines)
	for at > 0 && (p.lines[at-1].Blank() || p.lines[at-1].DefinesLink()) {
		at--
	}
	return at
}

// parts returns the versions in the file's order. A pre-release has the version 0.0.-1.
func (p *Page) parts() []part {
	var parts []part
	foot := p.foot()
	for i, line := range p.lines {
		if !line.IsHeading() {
			continue
		}
		match := numbered().FindStringSubmatch(line.Content)
		if match == nil && !strings.Contains(strings.ToLower(line.Content), "unreleased") ||
			len(parts) > 0 && line.Level > max(parts[0].level, 2) {
			continue
		}
		found := part{start: i, end: max(foot, p.below(i)), level: line.Level}
		if match != nil {
			found.version, _ = ParseVersion(match[1])
			if match[2] != "" {
				found.version = Version{Patch: -1}
			}
		}
		if end := document.SectionEnd(p.lines, i); end < len(p.lines) {
			found.end = end
		}
		parts = append(parts, found)
	}
	return parts
}

func (p *Page) find(v Version) (part, bool) {
	parts := p.parts()
	if at := slices.IndexFunc(parts, func(x part) bool { return x.version == v }); at >= 0 {
		return parts[at], true
	}
	return part{}, false
}

// Has reports whether a version has its heading.
func (p *Page) Has(v Version) bool { _, has := p.find(v); return has }

// heading words a version's heading as the newest one in the file is worded.
func (p *Page) heading(v Version, date string) string {
	for _, model := range p.parts() {
		text, _, _ := strings.Cut(p.lines[model.start].Text, yanked)
		if model.version.Compare(Version{}) <= 0 {
			continue
		}
		written := numbered().FindStringSubmatch(p.lines[model.start].Content)[1]
		switch {
		case v == Version{} && strings.Contains(text, "["):
			return strings.Repeat("#", model.level) + " [Unreleased]\n"
		case v == Version{}:
			return strings.Repeat("#", model.level) + " Unreleased\n"
		case written != model.version.String(): // as in 2026.01.05
		case len(text) < 40 && !strings.Contains(text, "]("): // anything longer has a title or a link of its own
			text = strings.Replace(text, written, v.String(), 1)
			underline := p.text(model.start+1, p.below(model.start))
			return dated().ReplaceAllLiteralString(text, date) + "\n" + underline
		}
	}
	level := append(p.parts(), part{level: 2})[0].level
	if v == (Version{}) {
		return strings.Repeat("#", level) + " [Unreleased]\n"
	}
	return strings.Repeat("#", level) + " [" + v.String() + "] - " + date + "\n"
}

// open returns a version's part, which is added above the older ones if it is not there.
func (p *Page) open(v Version, date string) (part, error) {
	if !p.Has(v) {
		parts, at := p.parts(), p.foot()
		older := slices.IndexFunc(parts, func(x part) bool {
			return v == Version{} || x.version.Compare(Version{}) > 0 && x.version.Compare(v) < 0
		})
		if older >= 0 {
			at = parts[older].start
		}
		p.insert(at, p.heading(v, date))
	}
	found, has := p.find(v)
	if !has {
		return found, p.unclosed()
	}
	return found, nil
}

func (p *Page) unclosed() error {
	return finding.New("changelog_unclosed", "a heading written here would not be read as one",
		"close the code block or the comment that is open").At(p.Name(), 0)
}

// Marks returns the starts of the marks that a text's comments name.
func Marks(text string) map[string]bool {
	named := map[string]bool{}
	for _, match := range marks().FindAllStringSubmatch(text, -1) {
		named[match[1][:shortestMark]] = true
	}
	return named
}

const shortestMark = 7

func (e Entry) markedIn(named map[string]bool) bool {
	return slices.ContainsFunc(e.Marks, func(commit string) bool { return named[commit[:shortestMark]] })
}

// Add writes a version's entries, but for those that were written before. A released version that has
// its heading is people's, and stays as it is. One that has none takes its entries from the unreleased ones.
func (p *Page) Add(v Version, date string, entries []Entry, written map[string]bool) (added int, err error) {
	if v != (Version{}) && p.Has(v) {
		return 0, nil
	}
	bullet := "- "
	at := slices.IndexFunc(p.lines, func(l document.Line) bool {
		return l.Item && l.Indent == 0 && l.Kind == document.Prose
	})
	if at >= 0 && p.lines[at].Text[0] == '*' {
		bullet = "* "
	}
	present := Marks(p.text(0, len(p.lines)))
	items := map[string]string{}
	for _, e := range entries {
		switch {
		case e.markedIn(present) && v != Version{}:
			section, item := p.take(e)
			items[cmp.Or(section, e.Section)] += item
		case !e.markedIn(present) && !e.markedIn(written):
			items[e.Section] += e.item(bullet)
			added++
		}
	}
	for _, section := range sections {
		if items[section] == "" {
			continue
		}
		under, err := p.open(v, date)
		if err != nil {
			return 0, err
		}
		p.addItems(under, section, items[section])
	}
	return added, nil
}

// take removes an entry from the unreleased ones, and returns it as people left it.
func (p *Page) take(e Entry) (section, item string) {
	unreleased, _ := p.find(Version{})
	heading := -1
	for i := unreleased.start; i < unreleased.end; i++ {
		line := p.lines[i]
		if line.IsHeading() {
			section, heading = sectionNamed(line.Content), i
			continue
		}
		if !line.Item || line.Indent > 0 {
			continue
		}
		from, to := i, p.itemEnd(i)
		item = p.text(from, to)
		if !e.markedIn(Marks(item)) {
			continue
		}
		if section != "" {
			end := p.subsectionEnd(heading, unreleased.end)
			if strings.TrimSpace(p.text(heading+1, from)+p.text(to, end)) == "" {
				from, to = heading, end // a section goes with its last item
			}
		}
		p.splice(from, to, "")
		return section, item
	}
	return "", ""
}

func (p *Page) itemEnd(start int) int {
	end := start + 1
	for i := end; i < len(p.lines) && (p.lines[i].Blank() || p.lines[i].Indent > 0); i++ {
		if !p.lines[i].Blank() {
			end = i + 1
		}
	}
	return end
}

// subsectionEnd returns the index of the next heading of any level, or limit.
func (p *Page) subsectionEnd(heading, limit int) int {
	if next := slices.IndexFunc(p.lines[heading+1:limit], document.Line.IsHeading); next >= 0 {
		return heading + 1 + next
	}
	return limit
}

// addItems puts items at the end of a section, which is added in its usual place if it is not there.
func (p *Page) addItems(under part, section, items string) {
	at := under.end
	for i := under.end - 1; i > under.start; i-- {
		switch name := sectionNamed(p.lines[i].Content); {
		case !p.lines[i].IsHeading():
		case name == section:
			end := p.subsectionEnd(i, under.end)
			for p.lines[end-1].Blank() {
				end--
			}
			if last := p.lines[end-1]; last.Item || last.Indent > 0 {
				p.splice(end, end, items)
			} else {
				p.insert(end, items)
			}
			return
		case slices.Index(sections, name) > slices.Index(sections, section):
			at = i
		}
	}
	p.insert(at, strings.Repeat("#", max(under.level+1, 3))+" "+section+"\n\n"+items)
}

// Under returns what stands under a version's heading, without comments, and its items.
func (p *Page) Under(v Version) (notes string, entries []Entry) {
	under, has := p.find(v)
	if !has {
		return "", nil
	}
	section := "Changed"
	for _, line := range p.lines[p.below(under.start):under.end] {
		if line.IsHeading() {
			section = cmp.Or(sectionNamed(line.Content), "Changed")
		} else if line.Item && line.Indent == 0 && line.Kind == document.Prose {
			breaking := strings.HasPrefix(strings.ToLower(strings.TrimLeft(line.Content, "*_[")), "breaking")
			entries = append(entries, Entry{
				Section: section, Line: strings.TrimSpace(marks().ReplaceAllString(line.Content, "")),
				Breaking: breaking,
			})
		}
	}
	notes = document.Join(p.lines[p.below(under.start):under.end]) + "\n"
	notes = marks().ReplaceAllString(notes, "")
	return strings.ReplaceAll(notes, " \n", "\n"), entries
}

// Release makes all that is unreleased a version's, and moves the link that compares it.
func (p *Page) Release(v Version, date, previousTag, tag string) error {
	if p.Has(v) {
		return nil
	}
	heading := p.heading(v, date)
	unreleased, err := p.open(Version{}, "")
	if err != nil {
		return err
	}
	p.insert(p.below(unreleased.start), heading)
	if !p.Has(v) {
		return p.unclosed()
	}
	for i := p.foot(); i < len(p.lines) && previousTag != ""; i++ {
		line := p.lines[i].Text
		span := "/" + previousTag + "...HEAD"
		_, address, _ := strings.Cut(line, "]: ")
		if strings.HasPrefix(strings.ToLower(line), "[unreleased]") &&
			strings.Contains(address, span) {
			p.splice(i, i+1, strings.Replace(line, span, "/"+tag+"...HEAD", 1)+"\n["+v.String()+"]: "+
				strings.Replace(address, "...HEAD", "..."+tag, 1)+"\n")
			break
		}
	}
	return nil
}

const yanked = " [YANKED]"

// Yank marks a version as taken back.
func (p *Page) Yank(v Version) {
	if under, has := p.find(v); has && !p.Yanked(v) {
		p.splice(under.start, under.start+1, p.lines[under.start].Text+yanked+"\n")
	}
}

// Yanked reports whether a version was taken back.
func (p *Page) Yanked(v Version) bool {
	under, has := p.find(v)
	return has && strings.Contains(p.lines[under.start].Text, yanked)
}
