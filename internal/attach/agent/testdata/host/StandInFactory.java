package com.netflix.hystrix;

import java.util.concurrent.ThreadFactory;

/** Has the package of Hystrix's own factory, and names threads as that does. */
public class StandInFactory implements ThreadFactory {
    private int count;

    @Override
    public synchronized Thread newThread(Runnable task) {
        return new Thread(task, "hystrix-stock-" + ++count);
    }
}
