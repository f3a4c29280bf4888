package app;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/**
 * A shop that serves its own requests, as tests/support/deployments.py describes. Each build has
 * its own superclass Keyed, which holds the id.
 */
public final class Shop {
  private static final List<String> SKUS = List.of("ink", "nib", "pen");
  private static final List<String> REGULARS = List.of("ada", "bo", "cy");

  /** The runbook says to retry these on MariaDB: a deadlock, or a snapshot older than an index. */
  private static final Set<Integer> RETRIED_ERRORS = Set.of(159, 1213, 1412);

  @Entity(name = "Customer")
  @Table(name = "customers")
  static class Customer extends Keyed {
    @Column(unique = true)
    String email;

    @ManyToOne Customer referrer;

    @OneToMany(mappedBy = "customer", cascade = CascadeType.REMOVE)
    List<Purchase> purchases = new ArrayList<>();
  }

  @Entity(name = "Purchase")
  @Table(name = "purchases")
  static class Purchase extends Keyed {
    @Column(unique = true)
    String reference;

    String packer;

    @ManyToOne(optional = false)
    Customer customer;

    @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL)
    List<Item> items = new ArrayList<>();

    @ManyToMany
    @JoinTable(name = "purchase_tags")
    Set<Tag> tags = new HashSet<>();
  }

  @Entity(name = "Item")
  @Table(name = "items")
  static class Item extends Keyed {
    @ManyToOne(optional = false)
    Purchase purchase;

    @ManyToOne(optional = false)
    Product product;
  }

  @Entity(name = "Tag")
  @Table(name = "tags")
  static class Tag extends Keyed {
    String name;
  }

  /** No migration changes this table. */
  @Entity(name = "Product")
  @Table(name = "products")
  static class Product {
    @Id String sku;
  }

  private final SessionFactory factory;

  private Shop(SessionFactory factory) {
    this.factory = factory;
  }

  /** Takes the build's name, the JDBC URL, and the value of hibernate.hbm2ddl.auto. */
  public static void main(String[] arguments) throws InterruptedException {
    Configuration configuration =
        new Configuration()
            .addAnnotatedClasses(
                Customer.class, Purchase.class, Item.class, Tag.class, Product.class)
            .setProperty("hibernate.connection.url", arguments[1])
            .setProperty("hibernate.hbm2ddl.auto", arguments[2]);
    try (SessionFactory factory = configuration.buildSessionFactory()) {
      Shop shop = new Shop(factory);
      if (arguments[2].startsWith("create")) {
        shop.request(Shop::stock);
      }
      CountDownLatch closed = whenInputCloses();
      for (int round = 0; !closed.await(100, TimeUnit.MILLISECONDS); round++) {
        System.out.println(shop.serveRound(arguments[0] + "-" + round, round));
      }
    }
  }

  private static CountDownLatch whenInputCloses() {
    CountDownLatch closed = new CountDownLatch(1);
    Thread reader =
        new Thread(
            () -> {
              new Scanner(System.in).hasNext();
              closed.countDown();
            });
    reader.setDaemon(true);
    reader.start();
    return closed;
  }

  private String serveRound(String guest, int round) {
    String regular = REGULARS.get(round % REGULARS.size());
    List<String> skus = new ArrayList<>(SKUS);
    skus.remove(round / 2 % SKUS.size());
    request(session -> signUp(session, guest, customer(session, regular)));
    request(session -> buy(session, guest + "-cancelled", guest, skus));
    request(session -> buy(session, guest, regular, skus));
    request(session -> packOneOfAnyBuild(session, guest));
    request(session -> session.remove(customer(session, guest)));
    return "[\"%s\", \"%s\", [\"%s\"]]".formatted(guest, regular, String.join("\", \"", skus));
  }

  private void request(Consumer<Session> work) {
    while (true) {
      try {
        factory.inTransaction(work);
        return;
      } catch (RuntimeException failure) {
        if (!isRetried(failure)) {
          throw failure;
        }
      }
    }
  }

  private static boolean isRetried(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException error) {
        return RETRIED_ERRORS.contains(error.getErrorCode());
      }
    }
    return false;
  }

  private static void stock(Session session) {
    for (String sku : SKUS) {
      Product product = new Product();
      product.sku = sku;
      session.persist(product);
      Tag tag = new Tag();
      tag.name = sku;
      session.persist(tag);
    }
    REGULARS.forEach(email -> signUp(session, email, null));
  }

  private static Customer customer(Session session, String email) {
    return session
        .createSelectionQuery("from Customer where email = ?1", Customer.class)
        .setParameter(1, email)
        .getSingleResult();
  }

  private static void signUp(Session session, String email, Customer referrer) {
    Customer customer = new Customer();
    customer.email = email;
    customer.referrer = referrer;
    session.persist(customer);
  }

  private static void buy(Session session, String reference, String email, List<String> skus) {
    Purchase purchase = new Purchase();
    purchase.reference = reference;
    purchase.customer = customer(session, email);
    for (String sku : skus) {
      Item item = new Item();
      item.purchase = purchase;
      item.product = session.find(Product.class, sku);
      purchase.items.add(item);
    }
    purchase.tags.addAll(
        session
            .createSelectionQuery("from Tag where name in ?1", Tag.class)
            .setParameterList(1, skus)
            .getResultList());
    session.persist(purchase);
  }

  /** Finds a purchase by its id, follows each of its links, and updates it. */
  private static void packOneOfAnyBuild(Session session, String packer) {
    List<Object> ids =
        session
            .createSelectionQuery(
                "select id from Purchase where customer.email in ?1", Object.class)
            .setParameterList(1, REGULARS)
            .getResultList();
    Purchase purchase = session.find(Purchase.class, ids.get(new Random().nextInt(ids.size())));
    List<String> skus = purchase.items.stream().map(item -> item.product.sku).sorted().toList();
    List<String> tags = purchase.tags.stream().map(tag -> tag.name).sorted().toList();
    if (skus.size() != 2 || !skus.equals(tags) || !REGULARS.contains(purchase.customer.email)) {
      throw new IllegalStateException(purchase.reference + " has " + skus + " and " + tags);
    }
    purchase.packer = packer;
  }
}
