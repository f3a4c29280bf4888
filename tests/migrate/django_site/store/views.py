from django.contrib.auth import login
from django.db.models import Count, Exists, F, OuterRef, Sum
from django.http import JsonResponse
from django.urls import path

from .models import Customer, Line, Member, Note, Order, Product, Profile, Tag


def join(request, name):
    login(request, Member.objects.create(name=name, password=name))
    return JsonResponse({})


def whoami(request):
    return JsonResponse({"name": request.user.get_username()})


def sign_up(request, email):
    referrer = Customer.objects.filter(email=request.POST["referrer"]).first()
    customer, created = Customer.objects.get_or_create(email=email, defaults={"referrer": referrer})
    Profile.objects.update_or_create(customer=customer, defaults={"motto": email})
    customer.notes.create(text=email)
    return JsonResponse({"created": created})


def visit(request, email):
    Customer.objects.bulk_create(
        [Customer(email=email, visits=int(request.POST["visits"]))],
        update_conflicts=True, unique_fields=["email"], update_fields=["visits"])
    return JsonResponse({"visits": Customer.objects.get(email=email).visits})


def label(request, sku):
    product = Product.objects.select_for_update().get_or_create(sku=sku)[0]
    tags = [Tag.objects.get_or_create(name=name)[0] for name in request.POST.getlist("tags")]
    product.tags.set(tags)
    product.tags.add(*tags)
    return JsonResponse({"tags": sorted(product.tags.values_list("name", flat=True))})


def buy(request, reference):
    customer = Customer.objects.select_for_update().get(email=request.POST["email"])
    products = list(Product.objects.select_for_update()
                    .filter(sku__in=request.POST.getlist("skus")).order_by("sku"))
    order = customer.order_set.create(reference=reference)
    Line.objects.bulk_create(Line(order=order, product=each, quantity=1) for each in products)
    order.notes.create(text=reference)
    for product in products:
        product.sold = F("sold") + 1
    Product.objects.bulk_update(products, ["sold"])
    customer.last_order = order
    customer.save()
    return JsonResponse({"id": order.pk})


def amend(request, pk):
    """An upsert whose conflict is on two links."""
    order = Order.objects.get(pk=pk)
    product = Product.objects.get(sku=request.POST["sku"])
    Line.objects.bulk_create(
        [Line(order=order, product=product, quantity=int(request.POST["quantity"]))],
        update_conflicts=True, unique_fields=["order", "product"], update_fields=["quantity"])
    return JsonResponse({})


def show(request, reference):
    order = (Order.objects.select_related("customer__profile")
             .prefetch_related("line_set__product__tags", "notes__subject")
             .annotate(units=Sum("line__quantity")).get(reference=reference))
    return JsonResponse({
        "email": order.customer.profile.motto, "units": order.units,
        "skus": sorted(line.product.sku for line in order.line_set.all()),
        "notes": [note.subject.reference for note in order.notes.all()]})


def report(request):
    """Reads what every build wrote."""
    customers = Customer.objects.annotate(orders=Count("order")).order_by("-orders")[:5]
    products = Product.objects.annotate(lines=Count("line")).exclude(lines=F("sold"))
    strays = Note.objects.filter(content_type__model="order").exclude(
        Exists(Order.objects.filter(pk=OuterRef("object_id"), reference=OuterRef("text"))))
    return JsonResponse({"best": [each.email for each in customers], "strays": strays.count(),
                         "miscounted": [each.sku for each in products]})


def leave(request, email):
    customer = Customer.objects.select_for_update().get(email=email)
    lines = Line.objects.filter(order__customer=customer)
    for sku in lines.order_by("product__sku").values_list("product__sku", flat=True):
        Product.objects.filter(sku=sku).update(sold=F("sold") - 1)
    return JsonResponse(customer.delete()[1])


urlpatterns = [
    path("join/<name>", join), path("whoami", whoami),
    path("sign-up/<email>", sign_up), path("visit/<email>", visit), path("label/<sku>", label),
    path("buy/<reference>", buy), path("amend/<pk>", amend), path("show/<reference>", show),
    path("report", report), path("leave/<email>", leave)]
