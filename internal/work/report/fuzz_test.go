package report

import "testing"

func FuzzAcceptedLinesHaveATimeAndNoNegativeAmount(f *testing.F) {
	f.Add([]byte(`{"ts":"2026-01-05T10:00:00Z","change":"a","tokens_in":100,"tokens_out":2e1,"cost_usd":0.5,"duration_s":3,"result":"ok"}`))
	f.Add([]byte(`{"type":"assistant","timestamp":"2026-01-05T10:00:00Z","uuid":"a","message":{"usage":{"input_tokens":1,"cache_creation_input_tokens":2}}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		e, err := readEntry(line)
		if err == nil && (e.at <= 0 || !(min(e.TokensIn, e.TokensCache, e.TokensOut, e.cost(), e.Seconds) >= 0)) {
			t.Errorf("the log takes %+v", e)
		}
		if answer, _ := readTurn(line); answer != nil {
			if e := answer.event(); e.At.Unix() <= 0 || min(e.TokensIn, e.TokensCache, e.TokensOut) < 0 || answer.Cost < 0 {
				t.Errorf("a transcript gives %+v", e)
			}
		}
	})
}
