package checkout;

import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestTemplate;

@Service
public class Stock {
    private final RestTemplate client;

    public Stock(RestTemplateBuilder builder) {
        this.client = builder
                .setConnectTimeout(Duration.ofSeconds(1))
                .setReadTimeout(Duration.ofSeconds(30))
                .build();
    }

    @TimeLimiter(name = "stock")
    @Bulkhead(name = "stock", type = Bulkhead.Type.THREADPOOL)
    public CompletableFuture<Integer> count(String item) {
        Integer count = client.getForObject("http://stock/items/{item}", Integer.class, item);
        return CompletableFuture.completedFuture(count);
    }
}
