package soaktest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a `folder` for pictures of the page")

// serve starts `sluice ui`, and returns what gives another link.
func (w *world) serve() (link func() string) {
	s := w.start("ui")
	return func() string {
		fmt.Fprintln(s.in)
		return s.line()
	}
}

// browser is a tab of headless Chromium.
type browser struct {
	*world
	ctx context.Context
}

func (w *world) browse() *browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		w.t.Skip("needs chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1360, 860),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	w.t.Cleanup(func() { closeTab(); release() })
	w.check(chromedp.Do(ctx)) // the browser lives as long as the context of its first use
	return &browser{w, ctx}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

// await waits until a JavaScript expression holds.
func (b *browser) await(expression string) {
	b.t.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")")); holds { // it fails while the page loads
			return
		}
		if time.Since(start) > time.Minute {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("%s does not hold on:\n%s", expression, text)
		}
	}
}

func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%s)", selector, strconv.Quote(text)))
}

// press moves the focus to a control and presses Enter, as a person without a mouse does.
func (b *browser) press(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf("(e => (e?.focus(), e && document.activeElement === e))(document.querySelector(%q))", selector))
	b.do(chromedp.KeyEvent("\r"))
}

// inspect looks at the view in light and dark, and at a phone's width, where it must not scroll sideways.
func (b *browser) inspect(name string) {
	b.t.Helper()
	b.await(`!document.title.includes("planted") && !document.querySelector("main script, main img")`)
	for _, look := range []struct {
		scheme        string
		width, height int64
	}{{"dark", 390, 800}, {"light", 1360, 860}} {
		b.do(chromedp.EmulateViewport(look.width, look.height))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}})
		b.check(err)
		b.await(fmt.Sprintf("innerWidth === %d && document.documentElement.scrollWidth <= innerWidth", look.width))
		if *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			b.check(err)
			b.check(os.WriteFile(filepath.Join(*screenshots, name+"-"+look.scheme+".png"), picture, 0o644))
		}
	}
}
