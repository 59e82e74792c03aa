package frameworks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// clients are those that a guard or an executor may call: Feign's, Ribbon's, and the HTTP clients in code.
type clients struct {
	// named has a client for each name that the files give.
	named []*javaconf.Client
	// byName and byService hold the first of Feign's and Ribbon's named clients for each normalised name, and for each
	// result of serviceOf.
	byName, byService map[string]*javaconf.Client
	// unnamed stands for a client of any other name. It is nil if neither Feign nor Ribbon is in use.
	unnamed *javaconf.Client
	// hasDefaultBlock is true if the files have keys for every client, which unnamed takes its values from.
	hasDefaultBlock bool
	// zuul is true if the application has Zuul, which makes commands and reads Ribbon's keys itself.
	// onlyZuul is true if, besides, there is no sign of Feign.
	zuul, onlyZuul bool
	// inCode are the HTTP clients that the code makes.
	inCode codeClients
}

// likelyUnnamed returns the unnamed client, or nil if the files suggest that they name every client.
func (c clients) likelyUnnamed() *javaconf.Client {
	if c.hasDefaultBlock || len(c.named) == 0 {
		return c.unnamed
	}
	return nil
}

// forService returns the client of the service that the name of a command, a pool or an instance suggests, or nil.
func (c clients) forService(name string) *javaconf.Client { return c.byService[serviceOf(name)] }

// called returns the client that has a name, apart from case and separators, or nil.
func (c clients) called(name string) *javaconf.Client { return c.byName[spring.Normalise(name)] }

var roleSuffix = regexp.MustCompile(`(feign|client|service|api)+$`)

// serviceOf returns what the names of a client and of its interface tend to share: shelf, for both shelf-service and
// ShelfClient#count().
func serviceOf(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return roleSuffix.ReplaceAllString(spring.Normalise(name), "")
}

// readClients reads the clients of Feign and Ribbon. As in LoadBalancerFeignClient, Ribbon times a client only if
// Feign has no block for that client.
func readClients(cfg *config) clients {
	hasFeign := usesFeign(cfg)
	all := clients{zuul: usesZuul(cfg)}
	all.onlyZuul = all.zuul && !hasFeign
	if all.onlyZuul || !hasFeign && !cfg.keys.uses(ribbon) {
		return all
	}
	cfg.report.assume("Calls are blocking socket reads on platform threads, which no interrupt ends.")
	feignKeys := firstFeignKeys(cfg.keys)
	defaults := feignDefaultsName(cfg)
	ribbonNames := cfg.keys.blockNames(ribbon)
	isDefaults := func(name string) bool { return name == defaults }
	feignNames := slices.DeleteFunc(cfg.keys.blockNames(feignClient), isDefaults)
	usesRibbon := goesThroughRibbon(cfg)
	for _, name := range defaultFirst(feignNames, ribbonNames) {
		feignKey := cmp.Or(feignKeys[name], feignKeys[defaults])
		var client *javaconf.Client
		if feignKey == nil && usesRibbon {
			client = readRibbon(cfg, name)
		} else {
			client = readFeign(cfg, name, feignKey, all.zuul)
		}
		client.At = feignDeclarationOf(cfg, name)
		if name == defaultName {
			all.unnamed = client
		} else {
			all.named = append(all.named, client)
		}
	}
	all.byName, all.byService = map[string]*javaconf.Client{}, map[string]*javaconf.Client{}
	for _, client := range slices.Backward(all.named) {
		all.byName[spring.Normalise(client.Name)] = client
		all.byService[serviceOf(client.Name)] = client
	}
	all.hasDefaultBlock = feignKeys[defaults] != nil || slices.Contains(ribbonNames, defaultName)
	return all
}

// goesThroughRibbon reports whether Ribbon times the clients for which Feign has no block. A client with a url
// bypasses Ribbon, a bean of Request.Options replaces Ribbon's timeouts, and a key can switch Ribbon off.
func goesThroughRibbon(cfg *config) bool {
	declared := cfg.code.annotations("FeignClient")
	hasNoURL := func(a *source.Annotation) bool {
		url, known := cfg.code.text(a.Named("url"))
		return known && url == ""
	}
	if declared != nil && !slices.ContainsFunc(declared, hasNoURL) || cfg.code.bean(feignOptionsTypes...) != nil {
		return false
	}
	if strings.EqualFold(cfg.env.Text("spring.cloud.loadbalancer.ribbon.enabled"), "false") {
		return false
	}
	return cfg.keys.uses(ribbon) || cfg.presence(ribbon) == build.Yes
}

// calledBy returns the clients that annotated code is seen to call: those made in code, and Feign's.
func (c clients) calledBy(cfg *config, a *source.Annotation) []*javaconf.Client {
	var called []*javaconf.Client
	for _, o := range a.Uses {
		if client := c.inCode.byObject[o]; client != nil {
			called = append(called, client)
		}
	}
	for _, class := range append([]string{a.Class}, a.UsesClasses...) {
		name, isFeign := cfg.code.feignClients[class]
		if client := cmp.Or(c.called(name), c.unnamed); isFeign && client != nil {
			called = append(called, client)
		}
	}
	return called
}
