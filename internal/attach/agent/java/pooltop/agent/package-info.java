/**
 * pooltop's agent. It reads a JVM's pools from their fields, and calls their setters when it is told to.
 *
 * <p>{@link pooltop.agent.Entry} loads the other classes. A {@link pooltop.agent.Session} answers one pooltop. For each
 * request a {@link pooltop.agent.PoolFinder} finds the pools anew, so nothing of the application's is kept alive.
 *
 * <p>Code that watches must call no method that an application could override, and must take no lock of a pool's.
 */
package pooltop.agent;
