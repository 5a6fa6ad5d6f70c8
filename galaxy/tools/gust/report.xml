<tool id="gust_report" name="GUST report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of a cohort's drivers, with figures</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-report --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        mkdir results &&
        ln -s '$genes' results/genes.tsv &&
        ln -s '$mutations' results/mutations.tsv &&
        #if $tumours
            ln -s '$tumours' results/tumours.tsv &&
        #end if
        #if $recurrent
            ln -s '$recurrent' results/recurrent.tsv &&
        #end if
        #if $summary
            ln -s '$summary' results/summary.json &&
        #end if
        gust-report results
            #for $name in str($gene or '').replace(',', ' ').split()
                --gene='$name'
            #end for
            #if $driver_mutations
                --driver-mutations '$driver_mutations'
            #end if
            #if $tumour_drivers
                --tumour-drivers '$tumour_drivers'
            #end if
            #if $associations
                --associations '$associations'
            #end if
            #if $pairs
                --pairs '$pairs'
            #end if
            @CONSERVATION@
            #if $ranking
                --ranking '$ranking'
            #end if
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <param name="genes" type="data" format="tabular" label="Table of genes" help="From GUST predict."/>
        <param name="mutations" type="data" format="tabular" label="Table of mutations" help="From GUST annotate."/>
        <param name="tumours" type="data" format="tabular" optional="true" label="Table of tumours" help="From GUST annotate."/>
        <param name="recurrent" type="data" format="tabular" optional="true" label="Table of recurrent variants" help="From GUST annotate. With it, the report lists those that were set aside."/>
        <param name="summary" type="data" format="json" optional="true" label="Summary" help="From GUST annotate. With it, the report shows the checks of the cohort."/>
        <param argument="--driver-mutations" type="data" format="tabular" optional="true" label="Driver mutations" help="From GUST interpret. Give all four of its tables, or none."/>
        <param argument="--tumour-drivers" type="data" format="tabular" optional="true" label="Drivers by tumour" help="From GUST interpret."/>
        <param argument="--associations" type="data" format="tabular" optional="true" label="Drivers against the sample sheet" help="From GUST interpret."/>
        <param argument="--pairs" type="data" format="tabular" optional="true" label="Pairs of drivers" help="From GUST interpret."/>
        <param argument="--gene" type="text" optional="true" label="Also draw these genes" help="Symbols or ids, separated by commas.">
            <expand macro="plain_text"/>
        </param>
        <expand macro="conservation"/>
        <expand macro="ranking"/>
    </inputs>
    <outputs>
        <expand macro="file" name="report" file="report.html" format="html" label="report"/>
        <expand macro="file" name="figures_pdf" file="figures.pdf" format="pdf" label="figures as PDF"/>
        <expand macro="files" name="figures" suffix="png" format="png" label="figures" folder="out/figures"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="genes" value="genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="tumours" value="tumours.tsv" ftype="tabular"/>
            <param name="summary" value="summary.json" ftype="json"/>
            <param name="gene" value="SIM00001, SUP1"/>
            <param name="conservation" value="rates.tsv" ftype="tabular"/>
            <param name="ranking" value="ranking.tsv" ftype="tabular"/>
            <expand macro="output_has" name="report" pattern="ONC1"/>
        </test>
        <test expect_num_outputs="3">
            <param name="genes" value="genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="tumours" value="tumours.tsv" ftype="tabular"/>
            <param name="driver_mutations" value="driver_mutations.tsv" ftype="tabular"/>
            <param name="tumour_drivers" value="tumour_drivers.tsv" ftype="tabular"/>
            <param name="associations" value="associations.tsv" ftype="tabular"/>
            <param name="pairs" value="pairs.tsv" ftype="tabular"/>
            <expand macro="output_has" name="report" pattern="a likely driver mutation\."/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It makes one page that tells which genes drive a cohort and why, with a drawing of the mutations along
each driver's protein. With the tables of *GUST interpret*, it also tells which mutations drive each
tumour, and which drivers go with a group or with one another. The same figures come as PNG files and
as one PDF.

Galaxy shows the page as raw text unless the administrator has allowed this tool's HTML. If so,
download it: it opens in any browser, offline.

All the tables must be of one cohort. The report adds no evidence of its own: see *GUST predict* for
what a call means, and for its limits.
    ]]></help>
    <expand macro="citations"/>
</tool>
