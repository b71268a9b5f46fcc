package report

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var epoch = time.Date(2026, 10, 30, 0, 0, 0, 0, time.UTC)

func logLine(second int, change, rest string) string {
	return fmt.Sprintf(`{"v":1,"ts":%q,"change":%q,%s}`+"\n", epoch.Add(time.Duration(second)*time.Second).Format(time.RFC3339), change, rest)
}

func state(second int, change, name string) string {
	return logLine(second, change, `"role":"machine","agent":"state","result":"`+name+`"`)
}

func build(second int, change string, seconds int) string {
	return logLine(second, change, fmt.Sprintf(`"role":"builder","result":"ok","cost_usd":0.5,"duration_s":%d`, seconds))
}

func reportOn(t *testing.T, request Request, lines ...string) *Report {
	t.Helper()
	request.Logs = []string{filepath.Join(t.TempDir(), "log.jsonl")}
	if err := os.WriteFile(request.Logs[0], []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	r, _, err := Read(t.Context(), nil, request)
	if err != nil {
		t.Fatal(err)
	}
	r.Logs = nil
	return r
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWorkingTimeIsTheUnionOfTheWork(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var lines []string
		ofChange, onClock := map[[2]int]bool{}, map[int]bool{}
		for range rapid.IntRange(1, 12).Draw(rt, "lines") {
			change, end, seconds := rapid.IntRange(0, 2).Draw(rt, "change"), rapid.IntRange(0, 60).Draw(rt, "end"), rapid.IntRange(0, 20).Draw(rt, "seconds")
			lines = append(lines, build(end, fmt.Sprint(change), seconds))
			for second := end - seconds; second < end; second++ {
				ofChange[[2]int{change, second}], onClock[second] = true, true
			}
		}
		if got := reportOn(t, Request{}, lines...).Time; got.Working != float64(len(ofChange)) || got.Clock != float64(len(onClock)) {
			rt.Fatalf("got %+v, want %d and %d on the clock", got, len(ofChange), len(onClock))
		}
	})
}

func TestSinceKeepsTheStartOfAChange(t *testing.T) {
	r := reportOn(t, Request{Since: epoch.Add(50 * time.Second)},
		state(0, "old", "draft"), state(0, "A", "draft"), build(10, "old", 10), state(20, "old", "landed"),
		build(60, "A", 30), state(70, "A", "ready"), state(100, "A", "landed"))
	same(t, r.Changes, 1)
	same(t, r.LeadTime.Median, Figure{100, true})
	same(t, []float64{r.Time.Working, r.Time.Waiting, r.Time.ForPerson}, []float64{10, 40, 30})
}

func TestTimeBetweenRoundsIsNoWait(t *testing.T) {
	r := reportOn(t, Request{},
		state(0, "A", "draft"), build(10, "A", 10), state(10, "A", "landed"), state(500, "A", "released"),
		state(1000, "A", "draft"), state(1010, "A", "parked"), build(1030, "A", 10), state(1030, "A", "landed"))
	same(t, r.LeadTime, Spread{2, Figure{20, true}, Figure{30, true}})
	same(t, r.ReleaseTime.Median, Figure{500, true})
	same(t, r.FirstAttempt, FirstAttempt{1, 2, Figure{0.5, true}})
	same(t, []float64{r.Time.Working, r.Time.Waiting}, []float64{20, 20})
}

func TestFailureRate(t *testing.T) {
	for steps, want := range map[string]Releases{
		"build:ok deploy_pre:ko":                   {},
		"promote:simulated observe:simulated":      {},
		"promote:simulated observe:ko rollback:ok": {},
		"promote:ko":                               {},
		"rollback:ok":                              {},
		"promote:ko promote:ok observe:ok":         {1, 0, Figure{0, true}},
		"promote:ko rollback:ok":                   {1, 1, Figure{1, true}},
		"promote:ok observe:ko rollback:simulated": {1, 1, Figure{1, true}},
		"promote:ok observe:ko rollback:ko rollback:ok promote:ok": {2, 1, Figure{0.5, true}},
	} {
		t.Run(steps, func(t *testing.T) {
			var lines []string
			for step := range strings.FieldsSeq(steps) {
				name, result, _ := strings.Cut(step, ":")
				lines = append(lines, logLine(1, "v1.0.0", fmt.Sprintf(`"phase":"4-release","role":"machine","agent":%q,"result":%q`, name, result)))
			}
			r := reportOn(t, Request{}, lines...)
			same(t, r.Releases, want)
			same(t, r.Changes, 0)
		})
	}
}

func TestInvalidLinesAreCountedAndLeftOut(t *testing.T) {
	good := build(1, "A", 1)
	bad := []string{"hello\n", "[]\n", "{}\n", `{"ts":"yesterday"}` + "\n", logLine(1, "A", `"note":"`+strings.Repeat("x", 3<<20)+`"`)}
	for _, member := range []string{`"cost_usd":-1`, `"cost_usd":"1"`, `"cost_usd":true`, `"cost_usd":NaN`, `"cost_usd":1e999`, `"tokens_in":-5`, `"duration_s":1e11`, `"role":7`, `"flaky":"x"`, `"v":2`} {
		bad = append(bad, logLine(1, "A", member))
	}
	r := reportOn(t, Request{}, good, "\n", strings.Join(bad, ""), good, good[:len(good)-5])
	same(t, []int{r.Lines, r.Invalid}, []int{2, len(bad) + 1})
	same(t, r.Total.CostUSD, Figure{1, true})
}

func TestEncodingsGiveTheSameReport(t *testing.T) {
	log, request := build(5, "größe", 5)+state(9, "größe", "landed"), Request{By: []Dimension{ByChange}}
	want := reportOn(t, request, log)
	same(t, want.Rows[0].Change, "größe")
	log = strings.ReplaceAll(log, "\n", "\r\n")
	same(t, reportOn(t, request, "\uFEFF"+log), want)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(log)
		same(t, err, nil)
		same(t, reportOn(t, request, wide), want)
	}
}

func TestManyChangesKeepTheirOwnRows(t *testing.T) {
	const changes = 3000
	var lines []string
	for i := range 2 * changes {
		lines = append(lines, build(i, fmt.Sprint(i%changes), 1))
	}
	r := reportOn(t, Request{By: []Dimension{ByChange, ByRole}}, lines...)
	same(t, len(r.Rows), changes)
	for i, row := range r.Rows {
		same(t, fmt.Sprint(row.Change, " ", row.Role, " ", row.Calls), fmt.Sprint(i, " builder 2"))
	}
}

func TestParseSince(t *testing.T) {
	for text, age := range map[string]time.Duration{"2026-10-29": 24, "2026-10-29 12:00": 12, "2026-10-30T00:00:00+02:00": 2, "36h": 36, "2d": 48, "1w": 168} {
		got, err := ParseSince(text, epoch)
		same(t, err, nil)
		same(t, epoch.Sub(got), age*time.Hour)
	}
	for _, text := range []string{"", "7", "-1d", "01/02/2026"} {
		if _, err := ParseSince(text, epoch); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
