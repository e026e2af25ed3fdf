"""Categories of the edition in use, and their search."""

from typing import Any

import django_filters
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from ontology.catalogue import active_catalogue
from ontology.editions import active_edition
from ontology.models import Category
from ontology.search import MAX_QUERY_LENGTH, search
from romulus.api.paging import OldestFirst
from romulus.api.views import ApiView
from romulus.roles import ANYONE


class CategorySerializer(serializers.Serializer):
    code = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    domain = serializers.SerializerMethodField(help_text="Its code is the first three characters of the category's.")

    def get_domain(self, category: Category) -> str:
        return self.context["catalogue"].domain_of(category.code)


class JobTitleSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    code = serializers.CharField(help_text="France Travail's `code_ogr`; empty in the starter ontology.")


class CategoryDetailSerializer(CategorySerializer):
    job_titles = serializers.SerializerMethodField()
    texts = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))

    @extend_schema_field(JobTitleSerializer(many=True))
    def get_job_titles(self, category: Category) -> list[dict[str, str]]:
        return [title._asdict() for title in category.record().job_titles]


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_QUERY_LENGTH, help_text="A code, a name or a job title, or its start.")
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)


class HitSerializer(serializers.Serializer):
    code = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    domain = serializers.CharField()
    job_title = serializers.CharField(help_text="The one that matched; empty when the code or the name did.")


class EditionSerializer(serializers.Serializer):
    version = serializers.CharField()
    level = serializers.CharField()
    credit = serializers.CharField(help_text="Show this wherever you show the ROME.")
    loaded_at = serializers.DateTimeField()


class CategoryFilter(django_filters.FilterSet):
    domain = django_filters.CharFilter("code", "istartswith", max_length=3, help_text="Such as `D` or `D11`.")


class CategoryView(ApiView):
    roles = ANYONE

    def get_serializer_context(self) -> dict[str, Any]:
        known = not getattr(self, "swagger_fake_view", False)
        return {"request": self.request, "catalogue": active_catalogue() if known else None}


class Categories(ListModelMixin, CategoryView):
    queryset = Category.objects.filter(edition__active=True).only("code", "label")
    serializer_class = CategorySerializer
    filterset_class = CategoryFilter
    pagination_class = OldestFirst

    @extend_schema(summary="List the categories")
    def get(self, request: Request) -> Response:
        return self.list(request)


class OneCategory(CategoryView):
    serializer_class = CategoryDetailSerializer

    @extend_schema(summary="Read a category; a ROME 4.0 code gives the category that it folds onto")
    def get(self, request: Request, code: str) -> Response:
        catalogue = active_catalogue()
        category = get_object_or_404(Category, edition=catalogue.edition_id, code=catalogue.resolve(code))
        return Response(self.get_serializer(category).data)


class Search(ApiView):
    roles = ANYONE
    pagination_class = None
    filter_backends = ()

    @extend_schema(
        summary="Search by code, name or job title", parameters=[SearchQuery], responses=HitSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        query = self.query(SearchQuery)
        return Response([hit._asdict() for hit in search(query["q"], active_catalogue(), query["limit"])])


class ActiveEdition(ApiView):
    roles = ANYONE

    @extend_schema(summary="The edition of the ROME in use", responses=EditionSerializer, tags=["categories"])
    def get(self, request: Request) -> Response:
        return Response(EditionSerializer(active_edition()).data)
