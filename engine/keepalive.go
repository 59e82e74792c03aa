package engine

import "github.com/pooltop/pooltop/engine/watch"

func (p *Pool) hasSurplus() bool { return p.config.CoreTimeout || p.workers.Len() > p.config.Core }

func (p *Pool) startKeepAlive(w *worker) {
	if p.hasSurplus() {
		w.expires = watch.Known(p.rt.Clock().After(&w.keepAlive, p.config.KeepAlive))
	} else {
		p.stopKeepAlive(w)
	}
}

func (p *Pool) stopKeepAlive(w *worker) {
	if w.expires.Known {
		w.expires.Known = false
		p.rt.Clock().Stop(&w.keepAlive)
	}
}

// Ring is the end of the worker's keep-alive. No worker is "a core worker":
// whichever idles that long goes, as long as there is a surplus.
func (w *worker) Ring() {
	p := w.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.expires.Known && w.expires.Value <= p.rt.Clock().Now() && p.hasSurplus() {
		p.retire(w)
	}
}
