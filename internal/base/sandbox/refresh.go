package sandbox

import (
	"bytes"
	"encoding/json"
	"strings"
)

var (
	// refreshedKeys may be new to a login, and steeringKeys never change.
	refreshedKeys = []string{"*token", "*refresh", "*expir*", "access"}
	steeringKeys  = []string{"*url", "*uri", "*endpoint*", "*host", "*domain", "issuer", "*command*", "type", "*mode"}
)

// Refreshed returns the user's login with the new values from a job's. The job cannot add a provider,
// say where tokens are sent, or log the user out.
func Refreshed(users, jobs []byte) []byte {
	isOpaque := func(content []byte) bool { return len(content) > 0 && !bytes.ContainsAny(content, "{}") }
	if isOpaque(users) && isOpaque(jobs) {
		return jobs // an encrypted file, in which there is nothing to tell apart
	}
	return refreshedObject(users, jobs)
}

func refreshedObject(users, jobs json.RawMessage) json.RawMessage {
	var own, offered map[string]json.RawMessage
	if json.Unmarshal(users, &own) != nil || json.Unmarshal(jobs, &offered) != nil || own == nil {
		return users
	}
	changed := false
	for key, value := range offered {
		fresh := refreshedValue(strings.ToLower(key), own[key], value)
		if !bytes.Equal(fresh, own[key]) {
			own[key], changed = fresh, true
		}
	}
	merged, err := json.Marshal(own)
	if err != nil || !changed {
		return users
	}
	return merged
}

func refreshedValue(key string, users, jobs json.RawMessage) json.RawMessage {
	had, offered := kindOf(users), kindOf(jobs)
	switch {
	case had == objectKind && offered == objectKind:
		return refreshedObject(users, jobs)
	case offered != textKind && offered != numberKind, Named(steeringKeys, key):
		return users
	case string(jobs) == `""`, string(jobs) == "0": // how a program notes that it is logged out
		return users
	case had == offered, had == nothing && Named(refreshedKeys, key):
		return jobs
	}
	return users
}

type jsonKind int

const (
	nothing jsonKind = iota
	objectKind
	textKind
	numberKind
	otherKind
)

func kindOf(value json.RawMessage) jsonKind {
	switch {
	case len(value) == 0, value[0] == 'n':
		return nothing
	case value[0] == '{':
		return objectKind
	case value[0] == '"':
		return textKind
	case value[0] >= '0' && value[0] <= '9':
		return numberKind
	}
	return otherKind
}
