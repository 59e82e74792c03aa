package checkout;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Checkout {
    public static void main(String[] args) {
        SpringApplication.run(Checkout.class, args);
    }
}
