package document

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

const checksumKey = `"checksum": "`

// ChecksumEnd ends what WithChecksum returns. Compact JSON holds it nowhere else.
const ChecksumEnd = "\"\n}\n"

// WithChecksum adds a checksum to a JSON object as its last member, so that an edit by anything but
// Sluice shows. It is no secret, and no defence against someone who works it out again.
func WithChecksum(object []byte) []byte {
	body := bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimSpace(object), []byte("}")))
	return fmt.Appendf(nil, "%s,\n  %s%x%s", body, checksumKey, sha256.Sum256(body), ChecksumEnd)
}

// ChecksumHolds reports whether content is exactly what WithChecksum returned.
func ChecksumHolds(content []byte) bool {
	at := bytes.LastIndex(content, []byte(",\n  "+checksumKey))
	return at > 0 && bytes.Equal(content, WithChecksum(append(content[:at:at], '}')))
}
