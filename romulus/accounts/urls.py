"""Routes for signing in, for one's own account, and for managing people."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from romulus.accounts.views import account, entry, people

urlpatterns = [
    path("", entry.home, name="home"),
    path("login/", entry.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("welcome/<str:key>/", entry.first_admin, name="first_admin"),
    path("password/<str:uidb64>/<str:token>/", entry.ChoosePassword.as_view(), name="choose_password"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/password-link/", people.password_link, name="password_link"),
]
