"""Routes of the categorizer pages."""

from django.urls import path

from categorizer import views

app_name = "categorizer"
urlpatterns = [path("try/", views.try_it, name="try")]
