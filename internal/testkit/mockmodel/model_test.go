package mockmodel_test

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"sluice/internal/testkit/mockmodel"
)

const turn = `{"model":"m","tools":[{"name":"Bash"}],"messages":[
	{"role":"user","content":"Do it"},
	{"role":"assistant","content":[{"type":"text","text":"Trying"}]},
	{"role":"user","content":[{"type":"tool_result","is_error":true,"content":[{"type":"text","text":"no"}]}]}]}`

func want(t *testing.T, model *mockmodel.Model, body string, status int, text string) {
	t.Helper()
	got := httptest.NewRecorder()
	model.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/messages?beta=true", strings.NewReader(body)))
	if got.Code != status || !strings.Contains(got.Body.String(), text) {
		t.Errorf("got %d %s, want %d with %s", got.Code, got.Body, status, text)
	}
}

func TestOnlyRequestsWithToolsTakeSteps(t *testing.T) {
	var model mockmodel.Model
	model.Play(mockmodel.Shell("ls"), mockmodel.Say("Done"))
	want(t, &model, turn, http.StatusOK, `"name":"Bash"`)
	want(t, &model, `{"messages":[]}`, http.StatusOK, "Scripted")
	want(t, &model, turn, http.StatusOK, `"text":"Done"`)
	want(t, &model, turn, http.StatusBadRequest, "invalid_request_error")

	sent := mockmodel.Request{Model: "m", Tools: []string{"Bash"}, Prompt: "Do it", Results: []string{"no"}}
	if got := model.Requests(); !reflect.DeepEqual(got, []mockmodel.Request{sent, sent, sent}) {
		t.Errorf("got %+v, want three of %+v", got, sent)
	}
}

func TestARefusalLastsUntilTheNextScript(t *testing.T) {
	var model mockmodel.Model
	model.Play(mockmodel.BadKey)
	want(t, &model, turn, http.StatusUnauthorized, "authentication_error")
	want(t, &model, turn, http.StatusUnauthorized, "authentication_error")
	model.Play(mockmodel.Outage)
	want(t, &model, turn, http.StatusInternalServerError, "api_error")
}
