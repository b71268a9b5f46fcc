package web

import (
	"crypto/rand"
	"crypto/sha256"
	"sync"
	"time"
)

// keys decides who may use the page. An agent can read the terminal's log and the browser's files, so
// nothing that reaches those stays good: a link's token opens one session, whose key lives only in the page's memory.
type keys struct {
	mu sync.Mutex
	// links holds every token that was printed. A used one still loads the page, which holds no data.
	links map[digest]bool
	// tickets holds what can be traded for a key, once, and until when.
	tickets  map[digest]time.Time
	sessions map[digest]bool
}

// digest stands for a secret, so that looking one up takes no time that depends on it.
type digest [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

const (
	linkLife = 10 * time.Minute
	// handoverLife is how long a page may take to reload.
	handoverLife = 10 * time.Second
)

func newKeys() *keys {
	return &keys{links: map[digest]bool{}, tickets: map[digest]time.Time{}, sessions: map[digest]bool{}}
}

func (k *keys) newLink() (token string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	token = rand.Text()
	k.links[digestOf(token)], k.tickets[digestOf(token)] = true, time.Now().Add(linkLife)
	return token
}

func (k *keys) isLink(token string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.links[digestOf(token)]
}

func (k *keys) isSession(key string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.sessions[digestOf(key)]
}

// redeem trades a ticket for a session's key, or returns "".
func (k *keys) redeem(ticket string) (key string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	until := k.tickets[digestOf(ticket)]
	if delete(k.tickets, digestOf(ticket)); time.Now().After(until) {
		return ""
	}
	key = rand.Text()
	k.sessions[digestOf(key)] = true
	return key
}

// handOver ends a session, for the page that reloads to take up with a ticket of its own making.
func (k *keys) handOver(key, ticket string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.sessions, digestOf(key))
	k.tickets[digestOf(ticket)] = time.Now().Add(handoverLife)
}
